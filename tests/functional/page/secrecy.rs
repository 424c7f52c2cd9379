//! No response holds a hidden test, the reference, or what the student has not asked to see.

use serde_json::{Value, json};

use super::server::{Server, event};
use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks, double};

/// Too long to turn up in a digest or a time by chance.
const SECRETS: [&str; 4] = ["918273645", "1836547290", "the_reference_says", "Spoiler"];
const HIDDEN: &str = "[[tests]]\nname = 'large'\ninput = { n = 918273645 }\noutput = 1836547290\n";

fn workspace(hidden: &str, reference: &str) -> Workspace {
    let manifest = format!("hints = ['Spoiler']\neditorial = 'Spoiler'\n{DOUBLE}{hidden}");
    let workspace = Workspace::with_problem("double", &manifest);
    workspace.reference("double", &double(reference));
    workspace
}

/// Every response to a student who opens the problem and runs the code in each way.
fn everything(server: &Server, code: &str) -> String {
    let runs = ["tests", "examples", "input", "growth"].map(|mode| server.begin(mode, code));
    let mut all: String = runs.into_iter().map(|run| run.text().unwrap()).collect();
    for path in ["problems", "problems/double", "problems/double/file", "attempts/1"] {
        all += &server.send(&format!("GET /api/{path}"), Value::Null).text().unwrap();
    }
    all
}

#[test]
fn a_solution_cannot_show_a_hidden_test() {
    let workspace = workspace(HIDDEN, "let the_reference_says = n * 2; the_reference_says");
    let server = Server::start(&workspace);
    for (ending, verdict) in [("n * 2 - 1", "wrong_answer"), ("panic!(\"{n}\")", "runtime_error")] {
        let code = double(&format!("println!(\"got {{n}}\"); if n == 21 {{ 42 }} else {{ {ending} }}"));
        let all = everything(&server, &code);
        assert_has(&all, &["got 21", "\"large\"", verdict]);
        assert_lacks(&all, &SECRETS);
    }
}

#[test]
fn a_broken_manifest_is_not_quoted() {
    let workspace = workspace("", "n * 2");
    let server = Server::start(&workspace);
    let faults = [
        "input = { n = 918273645 ",
        "input = { n = 918273645918273645 }",
        "input = { n = '918273645x' }",
        "input = { n = 1 }\noutput = [1836547290]",
        "input = 918273645",
        "input = [918273645]",
        "input = 'n = 918273645,,'",
        "input = { n = 1 }\noutput = 1836547290 x",
        "input = { n = 1 }\noutput = the_reference_says",
        "input = { n = 1 }\noutput_file = 1836547290",
    ];
    for fault in faults {
        workspace.problem("double", &format!("{DOUBLE}[[tests]]\n{fault}\n"));
        let all = everything(&server, &double("n * 2"));
        assert_has(&all, &["problem.toml:"]);
        assert_lacks(&all, &SECRETS);
    }
}

#[test]
fn a_faulty_reference_is_described_only_in_the_terminal() {
    let faults = [
        ("the_reference_says", "the_reference_says"),
        ("if n == 21 { 42 } else { panic!(\"the_reference_says {n}\") }", "reference.rs"),
        ("if n == 21 { 42 } else { n }", "disagrees"),
    ];
    for (reference, detail) in faults {
        let workspace = workspace(HIDDEN, reference);
        let server = Server::start(&workspace);
        let all = everything(&server, &double("n * 2 + 1"));
        assert_has(&all, &["judge_error", "no fault of yours"]);
        assert_lacks(&all, &SECRETS);
        assert_has(&server.stop(), &[detail]);
    }
}

#[test]
fn an_example_that_needs_a_broken_reference_quotes_none_of_it() {
    let workspace = workspace("[[examples]]\ninput = { n = 1 }\n", "the_reference_says");
    assert_lacks(&Server::start(&workspace).expect(422, "GET /api/problems/double", Value::Null), &SECRETS);
}

#[test]
fn the_image_route_gives_only_images_that_the_problem_shows() {
    let workspace = workspace(HIDDEN, "the_reference_says");
    let images = "![](./maps/map.svg) ![](reference.rs) ![](../outside.svg)";
    workspace.problem("double", &DOUBLE.replace("Return twice", images));
    for file in ["double/maps/map.svg", "double/unshown.svg", "outside.svg"] {
        workspace.write(&format!("problems/{file}"), "<svg/>");
    }
    let server = Server::start(&workspace);
    let image = |name: &str| server.send(&format!("GET /api/problems/double/images/{name}"), Value::Null);
    assert_eq!(image("maps/map.svg").header("Content-Type"), Some("image/svg+xml"));
    for name in
        ["reference.rs", "problem.toml", "unshown.svg", "../outside.svg", "..%2Foutside.svg", "maps/../reference.rs"]
    {
        assert_eq!(image(name).status, 404, "{name}");
    }
}

#[test]
fn another_authors_attempt_stays_closed() {
    let workspace = Workspace::double();
    workspace.write("submissions/sample-solver/double.rs", double("n * 2"));
    workspace.run(&["test", "submissions/sample-solver/double.rs"]).exits(0);
    let server = Server::start(&workspace);
    let events = server.run("tests", &double("n"));
    assert_eq!(event(&events, "progress")["progress"]["recent"][0]["id"], json!(2));
    server.expect(404, "GET /api/attempts/1", Value::Null);
    server.expect(200, "GET /api/attempts/2", Value::Null);
}
