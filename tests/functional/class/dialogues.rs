//! Interactive and multi-pass problems in a class's grading. The course site and the workers borrow these problems.

use std::sync::atomic::{AtomicBool, Ordering};

use crate::support::{Report, Verdict, Workspace, assert_has, assert_lacks};

/// Only hidden tests hold these.
pub const SECRETS: [&str; 2] = ["918273", "wombat"];

const GUESS: &str = "title = 'Guess'\nstatement = 'Find it.'\npoints = 10\n[limits]\ntime_ms = 5000
[compare]\ninteractive = true\n[[examples]]\ninput = '75'\n";
const INTERACTOR: &str = r#"use std::io::Write;
fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let secret: u32 = std::fs::read_to_string(&arguments[1]).unwrap().trim().parse().unwrap();
    println!("1000000");
    for line in std::io::stdin().lines() {
        let Ok(guess) = line.unwrap().parse::<u32>() else { break };
        let reply = if guess < secret { "higher" } else if guess > secret { "lower" } else { "right" };
        writeln!(std::io::stdout(), "{reply}").unwrap();
        if guess == secret {
            std::process::exit(42);
        }
    }
    std::fs::write(format!("{}teammessage.txt", arguments[3]), format!("it was {secret}")).unwrap();
    std::process::exit(43)
}"#;
pub const BISECT: &str = r#"fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let (mut low, mut high): (u32, u32) = (1, lines.next().unwrap().parse().unwrap());
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match &*lines.next().unwrap() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}"#;
/// Right on the example alone.
pub const GUESSES_75: &str = r#"fn main() { std::io::stdin().lines().next(); println!("75") }"#;

const HIDE: &str = "title = 'Hide'\nstatement = 'Hide it, then find it.'\npoints = 10\n[compare]\npasses = 2
[[examples]]\ninput = 'hide owl'\noutput = 'owl'\n[[tests]]\ninput = 'hide wombat'\noutput = 'wombat'\n";
const HIDE_CHECKER: &str = r#"fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let read = |at: usize| std::fs::read_to_string(&arguments[at]).unwrap();
    let said = std::io::read_to_string(std::io::stdin()).unwrap();
    if read(1).starts_with("hide") {
        std::fs::write(format!("{}nextpass.in", arguments[3]), format!("find {said}")).unwrap();
    } else if said.trim() != read(2).trim() {
        std::process::exit(43);
    }
    std::process::exit(42)
}"#;
pub const REVERSES: &str = r#"fn main() {
    let task = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", task[5..].trim().chars().rev().collect::<String>());
}"#;
/// Right on the example alone.
pub const SAYS_OWL: &str = r#"fn main() { println!("owl") }"#;

/// `guess` is interactive, and `hide` has two passes. Each has an example and a hidden test.
pub fn add_problems(workspace: &Workspace) {
    workspace.problem("guess", &format!("{GUESS}[[tests]]\ninput = '918273'\n"));
    workspace.write("problems/guess/checker.rs", INTERACTOR);
    workspace.reference("guess", BISECT);
    workspace.problem("hide", HIDE);
    workspace.write("problems/hide/checker.rs", HIDE_CHECKER);
}

pub fn class() -> Workspace {
    let workspace = Workspace::new();
    add_problems(&workspace);
    let (rude, forgetful) = (&*GUESSES_75.replace("75", "what"), &*SAYS_OWL.replace("owl", "hen"));
    for (student, guess, hide) in [("ada", BISECT, REVERSES), ("bo", GUESSES_75, SAYS_OWL), ("cy", rude, forgetful)] {
        workspace.write(&format!("submissions/{student}/guess.rs"), guess);
        workspace.write(&format!("submissions/{student}/hide.rs"), hide);
    }
    workspace
}

/// The scores that [`class`] must get.
#[track_caller]
pub fn assert_scores(report: &Report) {
    let scores: Vec<_> = report.results.iter().map(|result| result.score).collect();
    assert_eq!(scores, [10.0, 10.0, 5.0, 5.0, 0.0, 0.0].map(Some), "{report:?}");
}

#[test]
fn feedback_shows_the_dialogues_of_open_tests_and_nothing_of_hidden_ones() {
    let workspace = class();
    let graded = workspace.run(&["grade", "--out", "out", "--format=json"]).exits(0);
    assert_scores(&graded.report());
    let read = |name: &str| std::fs::read_to_string(workspace.root.join("out").join(name)).unwrap();
    assert_has(&read("feedback/cy.html"), &["&gt; what", "it was 75", "---", "&lt; find hen"]);
    let gradescope = workspace.run(&["grade", "submissions/bo", "--format=gradescope"]).exits(0);
    assert_eq!(gradescope.json()["score"], 10.0);
    for text in [graded.stdout, gradescope.stdout, read("feedback/bo.html"), read("junit.xml"), read("report.html")] {
        assert_lacks(&text, &SECRETS);
    }
}

#[test]
fn verdicts_are_the_same_on_100_runs_under_load() {
    let workspace = Workspace::with_problem("guess", &format!("{GUESS}{}", "[[tests]]\ninput = '75'\n".repeat(99)));
    workspace.write("problems/guess/checker.rs", INTERACTOR);
    // In each of these, the program and the interactor race to end first.
    let programs = [
        (r#"println!("75")"#, Verdict::Accepted),
        (r#"println!("1")"#, Verdict::WrongAnswer),
        (r#"println!("what"); std::process::abort()"#, Verdict::WrongAnswer),
        (r#"println!("1"); std::process::abort()"#, Verdict::RuntimeError),
        (r#"println!("75"); std::process::exit(3)"#, Verdict::RuntimeError),
    ];
    for (student, (body, _)) in programs.iter().enumerate() {
        workspace.write(&format!("submissions/s{student}/guess.rs"), format!("fn main() {{ {body} }}"));
    }
    let is_done = AtomicBool::new(false);
    let outcome = std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(|| {
                while !is_done.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let outcome = workspace.command(&["grade", "--fresh", "--jobs=5", "--format=json"]).output();
        is_done.store(true, Ordering::Relaxed);
        crate::support::Outcome::from(outcome.unwrap())
    });
    let results = outcome.exits(0).report().results;
    assert_eq!(results.len(), programs.len());
    for (result, (body, verdict)) in results.iter().zip(programs) {
        assert_eq!(Vec::from_iter(result.tests.iter().map(|test| test.verdict)), [verdict; 100], "{body}");
    }
}
