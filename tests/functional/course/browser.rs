//! A student's path and an instructor's, in a real browser, at a phone's width and by keyboard alone.

use serde_json::json;

use super::crates::cargo_course;
use super::site::{PARTLY, RIGHT, Site, course};
use crate::class::crates::{LIB, SUM};
use crate::page::browser::{Browser, EDITOR, TAB};
use crate::page::chromium::ENTER;
use crate::support::double;

/// Follows a link or presses a button, and waits for the page that it leads to.
#[track_caller]
fn go(browser: &Browser, label: &str, then_sees: &str) {
    browser.tab_to(label);
    browser.press(&[ENTER]);
    browser.sees("body", then_sees);
    browser.finds("document.documentElement.scrollWidth <= innerWidth");
}

/// Tabs to the field with this name, and types in it.
#[track_caller]
fn fill(browser: &Browser, name: &str, text: &str) {
    let is_reached = (0..40).any(|_| {
        browser.press(&[TAB]);
        browser.evaluate("document.activeElement.name ?? ''") == name
    });
    assert!(is_reached, "Tab never reaches {name:?}");
    text.chars().for_each(|key| browser.press(&[key]));
}

fn sign_in(browser: &Browser, site: &Site, login: &str) {
    browser.resize(360, 740);
    browser.open(&site.link(login));
    go(browser, "Sign in", "Assignments");
}

#[test]
fn a_student_sits_an_exam() {
    let Some(browser) = Browser::start() else { return };
    let workspace = course("duration = '2h'\ndue = 2060-01-01T00:00:00");
    let site = Site::start(&workspace);
    let zone = json!({ "cmd": "Emulation.setTimezoneOverride", "params": { "timezoneId": "Asia/Tokyo" } });
    browser.post("/goog/cdp/execute", zone);
    sign_in(&browser, &site, "ada");
    browser.sees("time", "9:00:00");
    go(&browser, "Set a password", "Your terminal");
    fill(&browser, "password", "a long password");
    go(&browser, "Set password", "Your password is set");
    go(&browser, "Sign out", "Login or email");
    fill(&browser, "login", "ada");
    fill(&browser, "password", "a long password");
    go(&browser, "Sign in", "Assignments");
    go(&browser, "Homework", "Your clock starts");
    go(&browser, "Begin", "Submit files");
    go(&browser, "Double", "Return twice");
    go(&browser, "Skip to the editor", "Submit");
    browser.run(&double(RIGHT));
    browser.sees_result("Accepted");
    browser.reload();
    browser.sees(EDITOR, RIGHT);

    go(&browser, "Homework", "On the examples");
    let input = browser.post("/element", json!({ "using": "css selector", "value": "[type=file]" }));
    let input = input.as_object().unwrap().values().next().unwrap().as_str().unwrap();
    browser.post(&format!("/element/{input}/value"), json!({ "text": workspace.write("mine.rs", double("n")) }));
    go(&browser, "Submit files", "Submission 2");
    browser.sees("#results", "Wrong answer");
    assert_eq!(browser.complaints(), Vec::<serde_json::Value>::new());
}

#[test]
fn a_student_works_on_a_project_in_tabs() {
    const OPEN_EDITOR: &str = ".editor:not([hidden])";
    let Some(browser) = Browser::start() else { return };
    let workspace = cargo_course();
    let site = Site::start(&workspace);
    browser.open(&site.link("ada"));
    go(&browser, "Sign in", "Assignments");
    go(&browser, "hw1", "zip of the project");
    go(&browser, "Tally", "src/sum.rs");
    browser.paste(LIB);
    browser.click("src/sum.rs");
    browser.evaluate(&format!("document.querySelector('{OPEN_EDITOR} .cm-content').focus()"));
    browser.run(SUM);
    browser.sees_result("100 / 100 points");
    browser.reload();
    browser.sees(OPEN_EDITOR, "pub fn");
    browser.click("src/lib.rs");
    browser.sees(OPEN_EDITOR, "n * 2");
    assert_eq!(browser.complaints(), Vec::<serde_json::Value>::new());
}

#[test]
fn an_instructor_watches_marks_and_releases() {
    let Some(browser) = Browser::start() else { return };
    let workspace = course("");
    let site = Site::start(&workspace);
    sign_in(&browser, &site, "ira");
    go(&browser, "The class's work", "3 not begun");
    site.person("ada").submits(PARTLY);
    browser.sees("#grid", "Wrong answer");
    go(&browser, "Mistakes", "1 student");
    go(&browser, "Ada Sample", "Submission 1");
    fill(&browser, "line", "2");
    fill(&browser, "text", "Why seven?");
    go(&browser, "Add comment", "Line 2, Ira Sample");
    go(&browser, "All submissions", "Marks");
    fill(&browser, "points", "2");
    go(&browser, "Add mark", "7 / 10");
    go(&browser, "Class", "Grades are not released");
    go(&browser, "Release grades", "Grades are released");
    go(&browser, "Ada Sample", "Marks");
    go(&browser, "View the site as", "Your grade");
    browser.sees("#total", "7 / 10");
    go(&browser, "1: Double", "Why seven?");
    assert_eq!(browser.complaints(), Vec::<serde_json::Value>::new());
}
