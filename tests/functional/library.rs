//! The public API: open a workspace, judge a file, read the result.

use gauntlet_judge::{Error, Verdict, Workspace};

use crate::support::{self, Outcome, assert_has, double};

#[test]
fn a_file_is_judged() {
    let files = support::Workspace::double();
    // The library takes its cache from the environment, so this test runs itself again with one set.
    if std::env::var_os("GAUNTLET_CACHE").is_none_or(|cache| cache != files.cache) {
        let mut again = files.launch(std::env::current_exe().unwrap());
        let outcome = Outcome::of(again.args(["--exact", "library::a_file_is_judged"]));
        return assert_has(&outcome.exits(0).stdout, &["1 passed"]);
    }
    files.submit("right", double("n * 2"));
    files.submit("wrong", double("n * 3"));
    let workspace = Workspace::open(files.root.join("submissions/ada")).unwrap();
    assert_eq!(workspace.root(), files.root);

    let right = workspace.judge("submissions/ada/right.rs").unwrap();
    assert_eq!(
        (right.verdict, right.score, &*right.author, &*right.problem),
        (Verdict::Accepted, Some(100.0), "ada", "double")
    );
    let wrong = workspace.judge("submissions/ada/wrong.rs").unwrap();
    assert_eq!((wrong.verdict, wrong.score), (Verdict::WrongAnswer, Some(0.0)));
    let test = &wrong.tests[0];
    assert_eq!(
        [&test.input, &test.expected, &test.actual].map(|json| json.as_ref().unwrap().as_str()),
        [r#"{"n":21}"#, "42", "63"]
    );
}

#[test]
fn what_cannot_be_judged_is_a_typed_error() {
    assert!(matches!(Workspace::open(&support::Workspace::new().root), Err(Error::NotFound(_))));
    let files = support::Workspace::double();
    files.submit("notes", "fn main() {}");
    let workspace = Workspace::open(&files.root).unwrap();
    assert!(matches!(workspace.judge("absent.rs"), Err(Error::Unreadable(..))));
    assert!(matches!(workspace.judge("submissions/ada/notes.rs"), Err(Error::Unmatched(_))));
}
