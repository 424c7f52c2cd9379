//! Interactive and multi-pass problems on the site.

use serde_json::json;

use super::site::{JSON, MULTIPART, Site, course, multipart, parcel};
use crate::class::dialogues::{BISECT, GUESSES_75, REVERSES, SAYS_OWL, SECRETS, add_problems};
use crate::support::{assert_has, assert_lacks};

#[test]
fn students_converse_from_the_editor_an_upload_and_a_terminal() {
    let workspace = course("");
    add_problems(&workspace);
    workspace.write("hw1.toml", "problems = ['guess', 'hide']");
    let site = Site::start(&workspace);
    let [ada, ben, ira] = ["ada", "ben", "ira"].map(|login| site.person(login));
    for (path, text) in [("guess.rs", BISECT), ("hide.rs", REVERSES)] {
        let receipt = ada.send("POST", "/api/submissions", &[JSON], &parcel(path, text)).json();
        assert_eq!(ada.result(&receipt["id"])["verdict"], "accepted");
    }
    let run = |mode: &str, input: &str| {
        let request = json!({ "text": GUESSES_75, "mode": mode, "input": input });
        ben.send("POST", "/api/problems/guess/run", &[JSON], &request.to_string()).expect(200)
    };
    assert_has(&run("examples", ""), &["accepted", r#""you","text":"75""#, r#""judge","text":"right""#]);
    assert_has(&run("input", "42"), &["wrong_answer", r#""judge","text":"lower""#, "it was 42"]);
    assert_has(&run("input", "no number"), &["the checker cannot use this input"]);
    let scored = run("tests", "");
    assert_has(&scored, &["wrong_answer", "5 / 10"]);
    let upload = ben.send("POST", "/problems/hide/upload", &[MULTIPART], &multipart(&[("hide.rs", SAYS_OWL)]));
    let receipt = upload.location.unwrap();
    ben.comes_to_read(&receipt, "Wrong answer");
    for seen in [scored, ben.reads(&receipt), ben.reads("/submissions/3"), ben.reads("/api/problems/guess")] {
        assert_lacks(&seen, &SECRETS);
    }
    assert_has(&ira.reads("/staff/hw1/mistakes"), &["it was 918273", "&lt; hide wombat"]);
    assert_eq!(["Ada", "Ben"].map(|name| ira.total_of(name)), ["20", "10"]);
}
