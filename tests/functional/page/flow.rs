//! A student's way through the page, in a real browser.

use std::net::TcpListener;

use serde_json::{Value, json};

use super::browser::{Browser, EDITOR, ESCAPE, RESULTS, RIGHT, wait_until};
use super::chromium::{CONTROL, ENTER};
use super::server::{ASLEEP, Server, saved, without_limits};
use crate::support::{DOUBLE, Workspace, assert_has, double, manifest};

const FULL: &str = r#"title = "Double <i>it</i>"
signature = "fn double(n: i32) -> i32"
minutes = 600
hints = ["Add it to itself."]
editorial = "Multiply by two."
statement = '''
Return $2 \cdot n^1 \quad$ <i>now</i>. ![here](map.svg) ![elsewhere](ELSEWHERE/map.svg)

| n |
| -: |
'''

[constraints]
n = { values = "0..=1000" }

[[examples]]
input = { n = 21 }
output = 42

[[tests]]
input = { n = 500 }

[[mistakes]]
file = "mistakes/capped.rs"
verdict = "wrong_answer"
message = "Large numbers double too."
"#;

#[test]
fn from_the_list_to_the_score_sheet() {
    let Some(browser) = Browser::start() else { return };
    let elsewhere = TcpListener::bind("127.0.0.1:0").unwrap();
    let manifest = FULL.replace("ELSEWHERE", &format!("http://{}", elsewhere.local_addr().unwrap()));
    let (workspace, capped) = (Workspace::with_problem("double", &manifest), double("n.min(99) * 2"));
    workspace.reference("double", &double("n * 2"));
    workspace.write("problems/double/mistakes/capped.rs", &capped);
    workspace.write("problems/double/map.svg", "<svg xmlns='http://www.w3.org/2000/svg' width='70' height='9'/>");
    let server = Server::start(&workspace);

    browser.open(&server.link);
    browser.click("Double <i>it</i>");
    browser.sees(EDITOR, "todo!()");
    browser.sees(".statement", "<i>now</i>");
    browser.sees(".statement", "None yet");
    let image = "(image => image.decode().then(() => image.naturalWidth))(document.querySelector('.prose img'))";
    assert_eq!(browser.evaluate(image), 70);
    assert_eq!(browser.evaluate("document.querySelectorAll('math msup').length"), 1);
    assert_eq!(browser.evaluate("getComputedStyle(document.querySelector('.prose th')).textAlign"), "right");
    browser.click("Start the clock");
    browser.sees(".clock", "left");

    browser.run(&double("unknown"));
    browser.sees_result("Compile error");
    browser.sees(".cm-lintRange-error", "unknown");
    browser.run(&double("println!(\"<i>printed</i>\");\npanic!(\"<i>{n}</i>\")"));
    browser.sees_result("<i>21</i>");
    browser.sees(".printed", "<i>printed</i>");
    browser.sees(".cm-lintRange-error", "panic!");
    assert_eq!(browser.evaluate("document.querySelector('i')"), Value::Null);

    // The search gives up at a deadline, which a loaded machine can miss. A changed text starts it afresh.
    let mut text = capped.clone();
    wait_until(|| {
        text.push('\n');
        browser.run(&text);
        browser.sees_result("50 / 100 points");
        let found = browser.evaluate("document.querySelectorAll('.diagnosis, .counterexample').length");
        if found == 2 { Ok(()) } else { Err("no diagnosis, or no counterexample".into()) }
    });
    browser.sees(".diagnosis", "Large numbers double too.");
    browser.sees(".counterexample", "198");
    browser.click("Try it as your input");
    browser.sees_result("Wrong answer");
    browser.click("Reveal hint 1");
    browser.sees(".hint", "Add it to itself.");

    browser.run(&double("n * 2"));
    browser.sees("dialog", "100 / 100 points");
    browser.click("Close");
    browser.sees_result("Accepted");
    browser.sees(".statement", "Multiply by two.");
    assert_eq!(saved(&workspace), double("n * 2"));
    browser.evaluate("document.querySelectorAll('.statement .rows button')[1].click()");
    browser.click("Put it in the editor");
    browser.sees(EDITOR, "n.min(99)");
    browser.click("Problems");
    browser.sees(".list", "Solved");

    let (requests, own) = (browser.requests(), format!("http://127.0.0.1:{}/", server.port));
    assert_has(&requests.join("\n"), &["/app.js", "/images/map.svg", "/run"]);
    assert!(requests.iter().all(|address| address.starts_with(&own) || address.starts_with("data:")), "{requests:#?}");
    assert_eq!(browser.complaints(), [] as [Value; 0]);
}

#[test]
fn the_keyboard_alone_is_enough() {
    let Some(browser) = Browser::start() else { return };
    let workspace = Workspace::with_problem("double", &format!("hints = ['Add it.']\n{DOUBLE}"));
    workspace.submit("double", double("n * 2"));
    let server = Server::start(&workspace);
    browser.open(&server.link);
    browser.sees(".list", "Double");
    browser.tab_to("Double");
    browser.press(&[ENTER]);
    browser.sees(RESULTS, "Run Tests");
    browser.tab_to("Reveal hint");
    browser.press(&[ENTER]);
    browser.sees(".hint", "Add it.");

    let width = || browser.evaluate("document.querySelector('.problem').offsetWidth").as_u64();
    let before = width();
    browser.tab_to("Size of the statement");
    browser.press(&[RIGHT]);
    assert!(width() > before);

    browser.tab_to("Your solution");
    browser.press(&[CONTROL, ENTER]);
    browser.sees_result("Accepted");
    browser.press(&[ESCAPE]);
    browser.tab_to("example 1");
    browser.press(&[ENTER]);
    browser.sees(RESULTS, "Expected");
    assert_eq!(saved(&workspace), double("n * 2"));
    let unnamed = "[...document.querySelectorAll('button, input, select, textarea, [role=textbox], [role=separator]')]
        .filter((one) => !(one.ariaLabel || one.labels?.length || one.matches('button') && one.textContent))
        .map((one) => one.outerHTML)";
    assert_eq!(browser.evaluate(unnamed), json!([]));
}

#[test]
fn a_newer_run_or_stop_or_leaving_cancels_a_run() {
    let Some(browser) = Browser::start() else { return };
    let workspace = without_limits();
    let server = Server::start(&workspace);
    browser.open_problem(&server);
    let hang = || {
        browser.run(&double(ASLEEP));
        browser.sees(RESULTS, "Running");
    };
    hang();
    browser.run(&double("n * 2"));
    browser.sees_result("Accepted");
    hang();
    browser.click("Stop");
    browser.sees_result("Stopped");
    hang();
    browser.open("about:blank");
    assert_eq!(saved(&workspace), double(ASLEEP));
    assert_has(&server.begin("tests", &double("n")).text().unwrap(), &["wrong_answer"]);
}

#[test]
fn grids_trees_and_lists_are_drawn_with_their_differences_at_tablet_width() {
    let Some(browser) = Browser::start() else { return };
    browser.post("/window/rect", json!({ "width": 768, "height": 1024 }));
    let shapes = [
        ("Vec<Vec<i32>>", "[[1, 2], [3, 4]]", "[[1, 2], [3, 5]]", ".grid"),
        ("Option<Box<ListNode>>", "[1, 4]", "[1, 5]", ".chain"),
        ("Option<Rc<RefCell<TreeNode>>>", "[1, 2, 4]", "[1, 2, 5]", ".tree"),
    ];
    for (ty, input, output, drawing) in shapes {
        let signature = format!("fn double(x: {ty}) -> {ty}");
        let workspace =
            Workspace::with_problem("double", &manifest(&signature, &[(&format!("{{ x = {input} }}"), output)]));
        let server = Server::start(&workspace);
        browser.open_problem(&server);
        browser.run(&format!("use std::{{cell::RefCell, rc::Rc}};\n{signature} {{ x }}"));
        browser.sees_result("Wrong answer");
        let marked = format!("[...document.querySelectorAll('{drawing} .differs')].map((one) => one.textContent)");
        assert_eq!(browser.evaluate(&marked), json!(["5", "4"]), "{ty}");
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    }
}
