//! Workers give the results that a local run would, or decline.

use serde_json::Value;

use super::rig::{Server, ready, worker};
use crate::class::{crates, dialogues};
use crate::support::{DOUBLE, Verdict, Workspace, assert_has, assert_verdict, double};

const SUM: &str = "title = 'Sum'\nstatement = 'Add them.'\n[[examples]]\ninput = '1 2'\noutput = '3'\n";
const ADDER: &str = "fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!(\"{}\", text.split_whitespace().map(|word| word.parse::<u64>().unwrap()).sum::<u64>());
}";

fn without_measurements(mut json: Value) -> Value {
    match &mut json {
        Value::Object(fields) => {
            fields.retain(|name, _| !["time_ms", "memory_kib"].contains(&name.as_str()));
            fields.values_mut().for_each(|field| *field = without_measurements(field.take()));
        }
        Value::Array(items) => items.iter_mut().for_each(|item| *item = without_measurements(item.take())),
        _ => {}
    }
    json
}

#[test]
fn a_worker_with_nothing_of_its_own_gives_the_local_results() {
    let Some(server) = Server::start("") else { return };
    let class = Workspace::with_problem("double", &format!("{DOUBLE}[[tests]]\ninput = {{ n = 2 }}\noutput = 4\n"));
    class.problem("broken", &DOUBLE.replace("double", "broken"));
    class.reference("broken", "fn broken(n: i32) -> i32 { nonsense }");
    class.submit("broken", "fn broken(n: i32) -> i32 { n * 2 }");
    for (student, body) in [("ada", "n * 2"), ("bo", "n * 2"), ("cy", "n * n"), ("di", "panic!()"), ("ed", "true")] {
        class.write(&format!("submissions/{student}/double.rs"), double(body));
    }
    let _worker =
        ready(worker(&server.elsewhere, &server.url()).env("GAUNTLET_CACHE", server.elsewhere.root.join("cache")));
    let queued = server.grade(&class, &[]).finish().exits(3);
    let verdicts: Vec<_> = queued.report().results.iter().map(|result| result.verdict).collect();
    for verdict in
        [Verdict::Accepted, Verdict::WrongAnswer, Verdict::RuntimeError, Verdict::CompileError, Verdict::JudgeError]
    {
        assert!(verdicts.contains(&verdict), "{verdicts:?}");
    }
    let local = class.run(&["grade", "--format=json"]).exits(3);
    assert_eq!(
        without_measurements(queued.json()["results"].take()),
        without_measurements(local.json()["results"].take())
    );
    let gradebook = class.run(&["grade", "--format=csv", "--queue", &server.url()]).stdout;
    assert_eq!(gradebook, class.run(&["grade", "--format=csv"]).stdout);
}

#[test]
fn tests_and_results_may_be_larger_than_a_message() {
    let Some(server) = Server::start("max_payload: 16384") else { return };
    let list = format!("{:?}", (0..10_000).collect::<Vec<_>>());
    let class = Workspace::with_problem("sum", SUM);
    class.write("problems/sum/data/secret/large.in", "7 ".repeat(300_000));
    class.write("problems/sum/data/secret/large.ans", "2100000\n");
    class.submit("sum", format!("{ADDER}\n// {list}"));
    let echo = crate::support::manifest("fn echo(list: Vec<i32>) -> Vec<i32>", &[("{ list = [1] }", "[1]")]);
    class.problem("echo", &format!("{echo}[[tests]]\ninput = {{ list = {list} }}\noutput = {list}\n"));
    class.submit("echo", "fn echo(list: Vec<i32>) -> Vec<i32> { list }");
    let _worker = server.worker();
    let results = server.grade(&class, &["--reveal"]).finish().exits(0).report().results;
    assert_eq!(
        results.iter().map(|result| (&*result.problem, result.passed)).collect::<Vec<_>>(),
        [("echo", 2), ("sum", 2)]
    );
    let revealed = results[0].tests[1].actual.as_ref().unwrap().as_str();
    assert_eq!(serde_json::from_str::<Value>(revealed).unwrap(), serde_json::from_str::<Value>(&list).unwrap());
}

#[test]
fn two_classes_with_the_same_names_share_a_queue() {
    let Some(server) = Server::start("") else { return };
    let classes = ["42", "43"].map(|answer| Workspace::with_problem("double", &DOUBLE.replace("42", answer)));
    classes.iter().for_each(|class| class.submit("double", double("n * 2")));
    let mut runs = classes.each_ref().map(|class| server.grade(class, &[]));
    runs.iter_mut().for_each(|run| run.wait_for("no worker"));
    let _worker = server.worker();
    assert_eq!(runs.map(|run| run.finish().exits(0).only_result().verdict), [Verdict::Accepted, Verdict::WrongAnswer]);
}

/// A workspace that has the language `shell`, and a right answer in Rust.
fn with_shell(version: &str, more: &str) -> Workspace {
    let place = Workspace::with_problem("sum", SUM);
    let table = format!("extensions = ['sh']\nversion = ['echo', '{version}']\nrun = ['sh', '{{source}}']\n{more}");
    place.write("languages.toml", format!("[shell]\n{table}"));
    place.write("problems/sum/reference.sh", "read a b; echo $((a + b))");
    place.submit("sum", ADDER);
    place
}

#[test]
fn workers_that_would_judge_otherwise_decline() {
    let Some(server) = Server::start("") else { return };
    // Only the problem's reference is in that language.
    let class = with_shell("shell 1", "");
    let (newer, slower) = (with_shell("shell 2", ""), with_shell("shell 1", "time_factor = 5.0"));
    let mut unfit =
        Vec::from([&server.elsewhere, &newer, &slower].map(|place| ready(&mut worker(place, &server.url()))));
    unfit.push(ready(worker(&class, &server.url()).arg("--no-sandbox")));
    let mut run = server.grade(&class, &[]);
    for objection in [
        "it has no shell",
        "it has shell 2, and they need shell 1",
        "settings for shell differ",
        "--no-sandbox",
        "no worker can take",
    ] {
        run.wait_for(objection);
    }
    assert_eq!(server.deliveries(), 0);
    let fit = ready(&mut worker(&class, &server.url()));
    assert_verdict(&run.finish().exits(0).only_result(), Verdict::Accepted, &[]);
    assert_eq!(fit.accepted(), 1);
}

#[test]
fn without_a_worker_grade_says_so_and_gives_no_scores() {
    let Some(server) = Server::start("") else { return };
    let class = Workspace::double();
    class.submit("double", double("n * 2"));
    let outcome = server.grade(&class, &["--wait=1"]).finish().exits(3);
    assert_has(&outcome.stderr, &["no worker is at", &server.address, "run this command again"]);
    assert_eq!(outcome.stdout, "");
}

#[test]
fn all_that_is_stored_expires() {
    let Some(server) = Server::start("") else { return };
    let _worker = server.worker();
    let streams = server.ask("STREAM.LIST", "");
    let hours = |stream: &Value| stream["config"]["max_age"].as_u64().unwrap() / 3_600_000_000_000;
    assert_eq!(streams["streams"].as_array().unwrap().iter().map(hours).collect::<Vec<_>>(), [24, 24, 48]);
}

#[test]
fn a_worker_runs_an_interactive_problem_and_its_partial_score() {
    let Some(server) = Server::start("") else { return };
    let manifest = "title = 'T'\nstatement = 'S'\n[compare]\ninteractive = true\n[[examples]]\ninput = ''";
    let class = Workspace::with_problem("echo", manifest);
    let checker = r#"fn main() {
        println!("0.25");
        let said = std::io::stdin().lines().next().unwrap().unwrap();
        std::fs::write(std::env::args().nth(3).unwrap() + "score_multiplier.txt", said).unwrap();
        std::process::exit(42)
    }"#;
    class.write("problems/echo/checker.rs", checker);
    class.submit("echo", r#"fn main() { std::io::stdin().lines().for_each(|line| println!("{}", line.unwrap())) }"#);
    let _worker = server.worker();
    assert_eq!(server.grade(&class, &[]).finish().exits(0).only_result().score, Some(25.0));
}

#[test]
fn dialogues_and_passes_are_the_same_on_a_worker() {
    let Some(server) = Server::start("") else { return };
    let class = dialogues::class();
    let _worker = server.worker();
    let queued = server.grade(&class, &["--reveal", "--fresh"]).finish().exits(0);
    dialogues::assert_scores(&queued.report());
    let local = class.run(&["grade", "--reveal", "--format=json"]).exits(0);
    assert_eq!(without_measurements(queued.json()), without_measurements(local.json()));
}

#[test]
fn a_cargo_project_travels_to_a_worker() {
    let Some(server) = Server::start("") else { return };
    let class = Workspace::new();
    crates::add_problem(&class);
    class.write("submissions/ada/tally/src/lib.rs", crates::LIB);
    class.write("submissions/ada/tally/src/sum.rs", crates::SUM);
    class.write("submissions/bo/tally/src/sum.rs", crates::SUM);
    let _worker =
        ready(worker(&server.elsewhere, &server.url()).env("GAUNTLET_CACHE", server.elsewhere.root.join("cache")));
    let queued = server.grade(&class, &[]).finish().exits(0);
    assert_eq!(Vec::from_iter(queued.report().results.iter().map(|result| result.score)), [Some(100.0), Some(50.0)]);
    let local = class.run(&["grade", "--format=json"]).exits(0);
    assert_eq!(without_measurements(queued.json()), without_measurements(local.json()));
}
