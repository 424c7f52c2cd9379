//! A Cargo problem on the page, with a tab for each editable file. Also an interactive problem's dialogue.

use serde_json::json;

use super::browser::{Browser, RESULTS};
use super::server::Server;
use crate::starting::projects::{FACE, FOLDER, clock, face};
use crate::support::{Workspace, assert_lacks, has_tools};

const OPEN_EDITOR: &str = ".editor:not([hidden])";

#[test]
fn each_file_has_a_tab_and_an_attempt_brings_all_of_them_back() {
    let Some(browser) = Browser::start() else { return };
    let workspace = clock();
    let server = Server::start(&workspace);
    let saved = |path: &str| std::fs::read_to_string(workspace.root.join(path)).unwrap();
    browser.open(&format!("{}#/clock", server.link));
    browser.sees(".statement", "tests/open.rs");
    browser.paste("pub mod face; // First.\n");
    browser.click("src/face.rs");
    browser.evaluate(&format!("document.querySelector('{OPEN_EDITOR} .cm-content').focus()"));
    browser.paste(&face("minutes / (minutes - 720)"));
    browser.click("src/lib.rs");
    browser.click("Run Tests");
    browser.sees_result("division by zero");
    browser.click("Go to line 2 of src/face.rs");
    browser.sees(OPEN_EDITOR, "minutes - 720");
    browser.run(&face("minutes / 30"));
    for phrase in ["Left", "24", "Right", "assert_eq!"] {
        browser.sees_result(phrase);
    }
    browser.run(&face("minutes / 60 % 24"));
    browser.sees_result("100 / 100 points");
    assert_eq!(saved(FACE), face("minutes / 60 % 24"));
    assert!(saved(&format!("{FOLDER}/Cargo.toml")).contains("clock"));

    browser.click("src/lib.rs");
    browser.paste("pub mod face; // Second.\n");
    browser.evaluate("[...document.querySelectorAll('.attempts button')].pop().click()");
    browser.choose("Put it in the editor");
    browser.sees(OPEN_EDITOR, "// First.");
    browser.sees(".set-aside", "put back: src/face.rs");
    browser.click("src/face.rs");
    browser.sees(OPEN_EDITOR, "minutes - 720");
    assert_eq!(browser.complaints(), Vec::<serde_json::Value>::new());
}

#[test]
fn only_editable_files_are_served_and_nothing_hidden() {
    let workspace = clock();
    let server = Server::start(&workspace);
    let edit = |text: &str| json!({ "text": text, "version": null });
    for name in ["tests/open.rs", "Cargo.toml", "../other.rs", "src/../../other.rs"] {
        server.expect(404, &format!("PUT /api/problems/clock/file?file={name}"), edit(""));
    }
    assert!(!workspace.root.join("submissions").exists());
    server.expect(200, "PUT /api/problems/clock/file?file=src/lib.rs", edit("pub mod face;"));
    let events = server.expect(200, "POST /api/problems/clock/run?file=src/face.rs", edit(&face("minutes / 60")));
    assert!(events.contains(r#""passed":1,"total":2"#), "{events}");
    assert_lacks(&(events + &server.get("problems/clock").to_string()), &["SECRET", "1500", "% 24"]);
    server.expect(409, "PUT /api/problems/clock/file?file=src/face.rs", edit("// From a stale tab."));
}

#[test]
fn an_open_test_shows_who_said_what() {
    let Some(browser) = Browser::start().filter(|_| has_tools(&["python3"])) else { return };
    let manifest =
        "title = 'Echo'\nstatement = 'Say it back.'\n[compare]\ninteractive = true\n[[examples]]\ninput = 'ping'";
    let workspace = Workspace::with_problem("double", manifest);
    let checker = "import sys\nword = open(sys.argv[1]).read().strip()\nprint(word, flush=True)\n\
        sys.exit(42 if sys.stdin.readline().strip() == word and sys.stdin.read() == '' else 43)";
    workspace.write("problems/double/checker.py", checker);
    let server = Server::start(&workspace);
    browser.open_problem(&server);
    let listen = "let mut word = String::new(); std::io::stdin().read_line(&mut word).unwrap();";
    for (rest, verdict) in [("println!(\"pong\")", "Wrong answer"), ("print!(\"{word}\"); panic!()", "Runtime error")] {
        browser.run(&format!("fn main() {{ {listen} {rest} }}"));
        browser.sees_result(verdict);
        browser.sees(RESULTS, "Dialogue");
        browser.sees(".dialogue .judge", "Judge\nping");
        browser.sees(".dialogue .you", if verdict == "Wrong answer" { "You\npong" } else { "You\nping" });
    }
}
