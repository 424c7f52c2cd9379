//! Tracks, and what `init` adds to a workspace that is in use.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::read;
use crate::support::{DOUBLE, Workspace, assert_has, assert_lacks};

const TRACKS: &str = "problems/tracks.toml";

fn listing(workspace: &Workspace) -> Value {
    workspace.run(&["list", "--format=json"]).exits(0).json()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().unwrap().iter()
}

#[test]
fn every_bundled_problem_is_in_a_track_that_runs_from_easy_to_hard() {
    let workspace = Workspace::new();
    workspace.run(&["init"]).exits(0);
    let listing = listing(&workspace);
    let written: toml::Value = toml::from_str(&read(&workspace, TRACKS)).unwrap();
    let mut tracked = BTreeSet::new();
    for track in items(&json!(written)["tracks"]) {
        let level = |slug: &Value| {
            let problem = items(&listing["problems"]).find(|problem| problem["slug"] == *slug);
            let difficulty = &problem.unwrap_or_else(|| panic!("{slug} is not bundled"))["difficulty"];
            ["easy", "medium", "hard"].iter().position(|level| difficulty == level).unwrap()
        };
        assert!(Vec::from_iter(items(&track["problems"]).map(level)).is_sorted(), "{track}");
        tracked.extend(items(&track["problems"]).map(|slug| slug.as_str().unwrap().to_owned()));
    }
    for (name, advice) in [("barge", "did you mean `level-barge`?"), ("zzz", "`gauntlet list` shows them all")] {
        assert_has(&workspace.run(&["show", name]).exits(2).stderr, &[advice]);
    }
    let bundled = items(&listing["problems"]).map(|problem| problem["slug"].as_str().unwrap().to_owned());
    assert_eq!(BTreeSet::from_iter(bundled), tracked);
}

#[test]
fn the_list_follows_the_tracks_and_survives_a_broken_file_of_them() {
    let workspace = Workspace::new();
    for slug in ["apple", "berry", "cherry"] {
        workspace.problem(slug, &DOUBLE.replace("double", slug));
    }
    let tracks = "\u{feff}[[tracks]]\r\ntitle = 'Red fruit'\r\nproblems = ['cherry', 'not-yet', 'apple']\r\n";
    workspace.write(TRACKS, tracks);
    let shown = workspace.run(&["list"]).exits(0);
    let places = ["Red fruit · 0 of 2", "cherry", "apple", "Other problems", "berry"].map(|one| shown.stdout.find(one));
    assert!(places[0].is_some() && places.is_sorted() && shown.stderr.is_empty(), "{shown:?}");
    assert_lacks(&workspace.run(&["list", "--topic=FRUIT"]).exits(0).stdout, &["berry"]);
    assert_has(&workspace.run(&["list", "--topic=red-friut"]).exits(2).stderr, &["did you mean `Red fruit`?"]);

    for (text, cause) in [
        (tracks.replace("not-yet", "bery"), "did you mean `berry`?"),
        (tracks.replace("title", "name"), "tracks.toml:2: unknown field `name`"),
        (tracks.replace("'Red fruit'", "“Red”"), "curly quotes"),
    ] {
        workspace.write(TRACKS, text);
        let shown = workspace.run(&["list"]).exits(0);
        assert_has(&shown.stderr, &[cause]);
        assert_has(&shown.stdout, &["apple", "berry", "cherry"]);
    }
}

#[test]
fn a_workspace_gains_whole_problems_and_keeps_all_that_it_has() {
    let workspace = Workspace::new();
    let own = [
        ("problems/dew-drops/problem.toml", DOUBLE),
        ("submissions/ada/level-barge.rs", "// Half a thought."),
        (".gitignore", "mine"),
    ];
    for (path, text) in own {
        workspace.write(path, text);
    }
    workspace
        .write(TRACKS, "# Mine.\r\n[[tracks]]\r\ntitle = 'Greedy'\r\nproblems = ['dew-drops', 'beat-the-game']\r\n");
    assert_has(&workspace.run(&["init"]).exits(0).stdout, &["Added", "level-barge", "Kept your version of dew-drops."]);
    for (path, text) in own {
        assert_eq!(read(&workspace, path), text);
    }
    let count = |folder: &str| fs::read_dir(workspace.root.join(folder)).unwrap().count();
    assert_eq!(["problems/dew-drops", "submissions"].map(count), [1, 1], "no second version, and no samples");
    let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("problems/level-barge/reference.rs");
    assert_eq!(read(&workspace, "problems/level-barge/reference.rs"), fs::read_to_string(original).unwrap());

    let (listing, tracks) = (listing(&workspace), read(&workspace, TRACKS));
    let greedy: Vec<_> = items(&listing["tracks"][0]["problems"]).map(|slug| slug.as_str().unwrap()).collect();
    let places = ["dew-drops", "beat-the-game", "level-barge"].map(|slug| greedy.iter().position(|own| *own == slug));
    assert!(places[0].is_some() && places.is_sorted() && tracks.starts_with("# Mine.\r\n"), "{tracks}");
    let tracked: usize = items(&listing["tracks"]).map(|track| items(&track["problems"]).count()).sum();
    assert_eq!(tracked, items(&listing["problems"]).count());
    assert_eq!(workspace.run(&["init", "--format=json"]).exits(0).json()["created"], 0);
    assert_eq!(read(&workspace, TRACKS), tracks);
}

#[test]
fn the_help_groups_the_commands_by_user() {
    let help = Workspace::new().run(&["--help"]).exits(0).stdout;
    let order =
        ["To practise:", "  next ", "To write problems:", "  verify ", "a class:", "  grade ", "  doctor ", "--jobs"];
    let places = order.map(|phrase| help.find(phrase));
    assert!(places[0].is_some() && places.is_sorted() && !help.contains('\x1b'), "{help}");
}
