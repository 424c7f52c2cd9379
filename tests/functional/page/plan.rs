//! The list's tracks, advice and mock assessment.

use super::browser::Browser;
use super::server::Server;
use crate::support::{DOUBLE, Workspace, double};

#[test]
fn the_list_shows_tracks_and_mistakes_and_draws_a_test() {
    let Some(browser) = Browser::start() else { return };
    let workspace = Workspace::new();
    for slug in ["double", "beech", "dill"] {
        workspace.problem(slug, &format!("minutes = 600\n{}", DOUBLE.replace("double", slug).replace("Double", slug)));
    }
    let tracks = "[[tracks]]\ntitle = 'Trees <b>'\nproblems = ['double', 'beech']\n\
        [[tracks]]\ntitle = 'Herbs'\nproblems = ['dill']";
    workspace.write("problems/tracks.toml", tracks);
    let server = Server::start(&workspace);
    browser.resize(390, 800);
    browser.open(&server.link);
    browser.sees(".next", "It is the first step in Trees <b>.");
    workspace.judge(double("n * i32::MAX"));
    workspace.judge(double("n * 2"));
    browser.sees(".mistakes", "Integer overflow · 1 attempt at 1 problem");
    browser.sees(".tracks", "1 / 2");
    browser.sees(".next h3", "beech");
    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= 390"), true);
    browser.click("Herbs");
    browser.finds("document.querySelector('tbody').innerText.match(/[a-z]+/gi).join() === 'Herbs,dill'");

    browser.click("Timed practice test");
    browser.evaluate("document.querySelector('dialog input').value = 2");
    browser.choose("Draw and start");
    browser.sees(".clock", "left");
    workspace.run(&["clock", "--stop"]).exits(0);
    for phrase in ["What to practise", "Herbs. You made no attempt at dill.", "Solve beech."] {
        browser.sees("dialog", phrase);
    }
    assert_eq!(browser.complaints(), Vec::<serde_json::Value>::new());
}
