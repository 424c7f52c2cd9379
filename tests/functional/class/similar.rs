//! Measures `similar` on `tests/fixtures/similar/`: `<name>.rs` was written on its own, and `<name>.<disguise>.rs`
//! is a copy of it. Run with `--nocapture` for the figures in `docs/benchmark.md`.

use include_dir::{Dir, include_dir};
use serde_json::Value;

use super::download::{grade, read};
use crate::support::{DOUBLE, Workspace, assert_has};

static CORPUS: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/similar");

fn solution(name: &str) -> &'static str {
    CORPUS.get_file(format!("{name}.rs")).unwrap().contents_utf8().unwrap()
}

fn dungeon_course() -> Workspace {
    let workspace = Workspace::new();
    workspace.run(&["init"]).exits(0);
    workspace
}

fn corpus_class() -> Workspace {
    let workspace = dungeon_course();
    CORPUS.files().for_each(|file| drop(workspace.write(&format!("class/{}", file.path().display()), file.contents())));
    workspace
}

fn pairs(workspace: &Workspace, flags: &[&str]) -> Vec<([String; 2], f64)> {
    let found = workspace.run(&[&["similar", "class", "--format=json"], flags].concat()).exits(0).json();
    let pair = |pair: &Value| {
        (
            [0, 1].map(|side| pair["files"][side]["author"].as_str().unwrap().into()),
            pair["similarity"].as_f64().unwrap(),
        )
    };
    found["pairs"].as_array().unwrap().iter().map(pair).collect()
}

fn is_copy([first, second]: &[String; 2]) -> bool {
    first.split('.').next() == second.split('.').next()
}

#[test]
fn finds_disguised_copies_among_independent_solutions() {
    let workspace = corpus_class();
    for (authors, similarity) in pairs(&workspace, &["--min=10", "-n=1000"]) {
        println!("{similarity:.3} {} {authors:?}", if is_copy(&authors) { "copy" } else { "    " });
    }
    let (copies, false_alarms): (Vec<_>, Vec<_>) =
        pairs(&workspace, &[]).into_iter().partition(|pair| is_copy(&pair.0));
    assert!(copies.len() >= 11 && false_alarms.len() <= 1, "{copies:?}\n{false_alarms:?}");
}

#[test]
fn what_the_starter_or_most_of_the_class_has_is_discounted() {
    let workspace = dungeon_course();
    let submit = |author: usize| workspace.write(&format!("class/{author}/a.rs"), solution("queue"));
    (0..2).for_each(|author| drop(submit(author)));
    assert_eq!(pairs(&workspace, &[]).len(), 1);
    let starter = workspace.write("problems/dungeon-game/starter.rs", solution("queue"));
    assert_eq!(pairs(&workspace, &[]), []);
    std::fs::remove_file(starter).unwrap();
    (2..8).for_each(|author| drop(submit(author)));
    assert_eq!(pairs(&workspace, &[]), []);
}

#[test]
fn only_a_problems_own_code_is_compared() {
    let workspace = dungeon_course();
    workspace.problem("double", DOUBLE);
    let shared = solution("queue");
    let python = "def walk(grid, row, low):\n    best = [low * 2 + 1 for low in grid[row] if low % 3 == row - 7]\n\
        \x20   while best and best[0] < row * 5 + low:\n        best = sorted(best[1:] + [row - low // 4])\n\
        \x20   return max(best + [0]) + min(grid[0]) * len(grid) - 11\n\
        class Solution:\n    def minInitialHealth(self, grid):\n        return walk(grid, 0, 1)\n";
    for (path, text) in [
        ("ada/hw.rs", format!("{shared}\nfn double(n: i32) -> i32 {{ todo!() }}")),
        ("bo/hw.rs", format!("{shared}\nfn double(n: i32) -> i32 {{ (0..2).map(|_| n).sum() }}")),
        ("cy/hw.py", format!("{python}    def double(self, n):\n        pass\n")),
        ("di/hw.py", format!("{python}    def double(self, n):\n        return n + n\n")),
    ] {
        workspace.write(&format!("class/{path}"), text);
    }
    let found = workspace.run(&["similar", "class", "--format=json"]).exits(0).json();
    let found: Vec<_> = found["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| format!("{} {}", pair["problem"], pair["similarity"]))
        .collect();
    assert_eq!(found, ["\"dungeon-game\" 1.0"; 2]);
}

#[test]
fn a_pair_is_shown_side_by_side_and_costs_no_points() {
    let workspace = dungeon_course();
    for (path, name) in [("ada/a", "flat"), ("ada/b", "flat"), ("bo/a", "flat.reformatted"), ("cy/a", "queue")] {
        workspace.write(&format!("class/{path}.rs"), solution(name));
    }
    assert_eq!(grade(&workspace, &["class", "--out=out"]).scores(), ["ada 30", "bo 30", "cy 30"]);
    assert_eq!(pairs(&workspace, &["--out=out"]).into_iter().map(|pair| pair.0).collect::<Vec<_>>(), [["ada", "bo"]]);
    for page in ["out/report.html", "out/similar.html"] {
        assert_has(&read(&workspace, page), &["ada and bo", "let stride", "let w", r#"class="marked""#]);
    }
}
