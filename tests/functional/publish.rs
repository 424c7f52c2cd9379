//! `new` and `publish` write only where they should, and the students' copy holds nothing hidden.

use std::collections::BTreeMap;
use std::path::Path;

use walkdir::WalkDir;

use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks, double};

const MANIFEST: &str = r#"# SECRET
title = "Double" # SECRET
signature = "fn double(n: i32) -> i32"
statement = "Return twice `n`. ![](twice.png)"
editorial = "SECRET ![](proof.png)"
hints = [ # SECRET
  "Add.", # SECRET
  # SECRET
]
# SECRET
limits.time_ms = 900 # SECRET

# SECRET
[constraints.n] # SECRET
# SECRET
values = "0..=99999" # SECRET

[[groups]]
name = "SECRET"

[[examples]] # SECRET
input = { n = 21 } # SECRET
explanation = "Twice 21."

[[tests]]
name = "SECRET"
input_file = "hidden.txt"

[[generate]]
seed = 86753

[[mistakes]]
file = "mistakes/slip.rs"
message = "SECRET"
# SECRET
"#;

fn course() -> Workspace {
    let workspace = Workspace::with_problem("double", MANIFEST);
    for (name, text) in [
        ("reference.rs", double("n * 2 // SECRET").as_str()),
        ("mistakes/slip.rs", &double("42 // SECRET")),
        ("starter.rs", &double("0 // Begin here.")),
        ("validator.rs", "fn validate(n: i32) -> bool { true } // SECRET"),
        ("generator.rs", "fn generate(rng: &mut Rng, size: usize) -> i32 { size as i32 } // SECRET"),
        ("hidden.txt", "n = 86753"),
        ("twice.png", "a picture"),
        ("proof.png", "SECRET"),
    ] {
        workspace.write(&format!("problems/double/{name}"), text);
    }
    workspace
}

fn contents(folder: &Path) -> BTreeMap<String, String> {
    let files = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
    let name = |path: &Path| path.strip_prefix(folder).unwrap().to_str().unwrap().to_owned();
    files.map(|path| (name(&path), std::fs::read_to_string(&path).unwrap())).collect()
}

#[test]
fn nothing_hidden_is_published() {
    let workspace = course();
    workspace.run(&["publish", "out"]).exits(0);
    let files = contents(&workspace.root.join("out"));
    let published: Vec<_> = files.keys().filter_map(|name| name.strip_prefix("problems/double/")).collect();
    assert_eq!(published, ["problem.toml", "starter.rs", "twice.png"]);
    files.values().for_each(|text| assert_lacks(text, &["SECRET", "86753", "seed"]));
    let page = workspace.run(&["-C", "out", "show", "double"]).exits(0).stdout;
    assert_has(&page, &["900 ms", "99,999", "output    42", "Twice 21.", "Begin here."]);
    assert_has(&workspace.run(&["-C", "out", "hint", "double"]).exits(0).stdout, &["Add."]);
}

#[test]
fn the_students_copy_says_that_it_ran_the_examples_only() {
    let workspace = course();
    workspace.run(&["publish", "out"]).exits(0);
    workspace.write("out/submissions/ada/double.rs", double("42"));
    assert_has(&workspace.run(&["-C", "out", "test", "double"]).exits(0).stdout, &["examples only"]);
    let result = workspace.run(&["-C", "out", "test", "double", "--format=json"]).only_result();
    assert!(result.examples_only && result.total == 1);
}

#[test]
fn publishing_again_updates_the_problem_and_keeps_the_students_work() {
    let workspace = course();
    workspace.run(&["publish", "out"]).exits(0);
    let own = ["submissions/ada/double.rs", "problems/double/notes.md", ".gitignore"];
    own.iter().for_each(|name| drop(workspace.write(&format!("out/{name}"), "mine")));
    workspace.problem("double", &MANIFEST.replace("Return twice", "Give twice"));
    workspace.run(&["publish", "out"]).exits(0);
    let files = contents(&workspace.root.join("out"));
    assert_eq!(own.map(|name| files[name].as_str()), ["mine"; 3]);
    assert_has(&files["problems/double/problem.toml"], &["Give twice"]);
}

#[test]
fn an_instructors_folder_is_never_written_to() {
    let workspace = course();
    workspace.problem("another", DOUBLE);
    workspace.write("last year/problems/double/problem.toml", DOUBLE);
    let before = contents(&workspace.root);
    for target in [".", "last year"] {
        assert_has(&workspace.run(&["publish", target]).exits(2).stderr, &["publish to another folder"]);
    }
    let again = workspace.run(&["new", "double", "--signature", "fn other() -> i32"]);
    assert_has(&again.exits(2).stderr, &["already exists"]);
    assert_eq!(contents(&workspace.root), before);
}

#[test]
fn new_leaves_an_unrelated_folder_called_problems_alone() {
    let workspace = Workspace::new();
    workspace.write("problems/plumbing.txt", "");
    workspace.write("teaching/course/notes.txt", "");
    workspace.run(&["-C", "teaching/course", "new", "first", "--signature", "fn first() -> i32"]).exits(0);
    assert_eq!(contents(&workspace.root.join("problems")).len(), 1);
    assert!(workspace.root.join("teaching/course/problems/first/problem.toml").is_file());
}
