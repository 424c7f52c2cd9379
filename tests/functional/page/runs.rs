//! Runs, files and history over HTTP.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::http::{PATIENCE, Response};
use super::server::{ASLEEP, FILE, Server, event, saved, without_limits};
use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks, double};

fn read_until(run: &mut Response, phrase: &str) {
    loop {
        let piece = run.piece().unwrap();
        assert!(!piece.is_empty(), "the run ended before {phrase}");
        if piece.contains(phrase) {
            return;
        }
    }
}

#[test]
fn a_run_streams_its_tests_and_then_the_terminals_verdict() {
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}[[tests]]\ninput = {{ n = 1 }}\noutput = 2"));
    let code = format!("// {}\n{}", workspace.root.display(), double("42"));
    let events = Server::start(&workspace).run("tests", &code);
    let names: Vec<_> = events.iter().map(|event| event["event"].as_str().unwrap()).collect();
    assert_eq!(names, ["saved", "building", "running", "tested", "tested", "result", "progress", "advice"]);
    let terminal = &workspace.run(&["test", FILE, "--fresh", "--format=json"]).exits(1).json()["results"][0];
    let page = &event(&events, "result")["result"];
    for key in ["verdict", "passed", "total"] {
        assert_eq!(page[key], terminal[key]);
    }
    assert_eq!(page["score"], "50 / 100");
}

#[test]
fn a_full_queue_is_busy_and_closed_connections_cancel_their_runs() {
    let workspace = without_limits();
    let server = Server::start(&workspace);
    // The path makes the text new to the cache, so that it is built and run.
    let asleep = format!("// {}\n{}", workspace.root.display(), double(ASLEEP));
    let mut running = server.begin("tests", &asleep);
    read_until(&mut running, "\"running\"");
    let waiting: Vec<_> = (0..3).map(|_| server.begin("tests", &asleep)).collect();
    assert!(waiting.iter().all(|run| run.status == 200));
    let refused = server.begin("tests", &asleep);
    assert_eq!(refused.status, 503);
    assert_has(&refused.text().unwrap(), &["busy"]);

    drop((waiting, running));
    let started = Instant::now();
    let next = loop {
        let next = server.begin("tests", &double("n * 2"));
        if next.status != 503 || started.elapsed() > PATIENCE {
            break next;
        }
        std::thread::sleep(Duration::from_millis(20));
    };
    assert_has(&next.text().unwrap(), &["\"verdict\":\"accepted\""]);
    let recent = &server.get("problems/double")["progress"]["recent"];
    assert_eq!(recent.as_array().unwrap().len(), 1, "a cancelled run is no attempt: {recent}");
}

#[test]
fn a_save_replaces_only_the_version_that_it_names() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    workspace.write(FILE, "one\r\n");
    let version = &server.get("problems/double/file")["file"]["version"];
    workspace.write(FILE, "two\r\n");
    for request in ["PUT /api/problems/double/file", "POST /api/problems/double/run"] {
        for version in [version, &Value::Null] {
            assert_has(&server.expect(409, request, json!({ "text": "mine", "version": version })), &["two\\n"]);
        }
    }
    assert_eq!(saved(&workspace), "two\r\n");
    let version = &server.get("problems/double/file")["file"]["version"];
    server.expect(200, "PUT /api/problems/double/file", json!({ "text": "mine\n", "version": version }));
    assert_eq!(saved(&workspace), "mine\r\n");
}

#[test]
fn history_hints_and_the_clock_are_the_terminals() {
    let workspace = Workspace::with_problem("double", &format!("minutes = 600\nhints = ['Add.', 'Twice.']\n{DOUBLE}"));
    let server = Server::start(&workspace);
    workspace.submit("double", double("n"));
    workspace.run(&["test"]).exits(1);
    workspace.run(&["hint", "double"]).exits(0);
    let progress = &server.get("problems/double")["progress"];
    assert_eq!(progress["help"]["hints"], json!(["<p>Add.</p>\n"]));
    assert_eq!(server.get(&format!("attempts/{}", progress["recent"][0]["id"]))["source"], double("n"));

    server.expect(200, "POST /api/clock", json!({ "problems": ["double"] }));
    assert_has(&workspace.run(&["clock"]).exits(0).stdout, &["Practice test"]);
    server.run("tests", &double("n * 2"));
    assert_has(&workspace.run(&["history"]).exits(0).stdout, &["Wrong answer", "Accepted"]);
    let list = server.get("problems");
    assert_eq!((&list["clock"]["running"], &list["clock"]["score"]), (&json!(false), &json!(100.0)));
}

#[test]
fn an_edit_to_the_problem_or_its_error_shows_at_once() {
    let workspace = Workspace::double();
    let server = Server::start(&workspace);
    let verdict = || event(&server.run("tests", &double("n * 2")), "result")["result"]["verdict"].clone();
    assert_eq!(verdict(), "accepted");
    workspace.problem("double", &DOUBLE.replace("Return twice", "Return thrice").replace("42", "63"));
    assert_has(&server.get("problems/double")["statement"].to_string(), &["thrice"]);
    assert_eq!(verdict(), "wrong_answer");

    workspace.problem("double", &format!("pionts = 3\n{DOUBLE}"));
    assert_has(&server.expect(422, "GET /api/problems/double", Value::Null), &["problem.toml:1", "`points`"]);
    assert_has(&server.get("problems")["broken"].to_string(), &["pionts"]);
    workspace.problem("double", DOUBLE);
    assert_lacks(&server.get("problems").to_string(), &["pionts"]);
}

#[test]
fn markup_in_a_problems_prose_is_escaped() {
    let markup = "<img src=x> [link](javascript:x)";
    let manifest = DOUBLE.replace("Return twice", markup);
    let manifest = format!("hints = ['{markup}']\neditorial = '{markup}'\n{manifest}explanation = '{markup}'");
    let workspace = Workspace::with_problem("double", &manifest);
    let server = Server::start(&workspace);
    for request in ["GET /api/problems/double", "POST /api/problems/double/hint", "POST /api/problems/double/editorial"]
    {
        let text = server.expect(200, request, Value::Null);
        assert_has(&text, &["&lt;img src=x&gt; link"]);
        assert_lacks(&text, &["<img", "javascript"]);
    }
}
