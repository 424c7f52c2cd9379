//! Cargo problems on the site: uploads, `submit`, and the editor's tabs.

use serde_json::json;

use super::site::{JSON, MULTIPART, RIGHT, Site, course, multipart, parcel};
use crate::class::crates::{LIB, MANIFEST, SECRET, SUM, add_problem};
use crate::class::download::{read, tar};
use crate::support::{Outcome, Workspace, assert_has, assert_lacks, double};

pub fn cargo_course() -> Workspace {
    let workspace = course("");
    add_problem(&workspace);
    workspace.write("hw1.toml", "problems = ['double', 'tally']");
    workspace
}

#[test]
fn an_upload_is_an_archive_of_the_project_or_its_editable_files() {
    let workspace = cargo_course();
    let site = Site::start(&workspace);
    let [ada, ira] = ["ada", "ira"].map(|login| site.person(login));
    let upload = |files: &[(&str, &str)]| ada.send("POST", "/problems/tally/upload", &[MULTIPART], &multipart(files));
    // A tar of text is text, which the test's client needs.
    let archive = |files: &[(&str, &str)]| {
        String::from_utf8(tar(&Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes()))))).unwrap()
    };
    let whole = archive(&[("w/src/lib.rs", LIB), ("w/src/sum.rs", SUM), ("w/tests/open.rs", "my test")]);
    for (id, files, score) in [
        (1, &[("sum.rs", SUM)][..], 50.0),
        (2, &[("sum.rs", SUM), ("lib.rs", LIB)], 100.0),
        (3, &[("work.tar", &whole)], 100.0),
    ] {
        upload(files).expect(303);
        assert_eq!(ada.result(&json!(id))["score"], score, "{files:?}");
    }
    upload(&[("lib.rs", LIB), ("sum.rs", &SUM.replace("all.iter().sum()", "all[7]"))]).expect(303);
    assert_has(ada.result(&json!(4))["message"].as_str().unwrap(), &["src/sum.rs"]);
    assert_has(ada.reads("/submissions/4").split("<h2>").next().unwrap(), &["all[7]"]);
    assert_has(&ada.reads("/submissions/3"), &["<h2>src/lib.rs", "<h2>src/sum.rs"]);
    assert_lacks(&(ada.reads("/submissions/1") + &ada.reads("/submissions/3")), &[SECRET, "my test"]);
    ira.does("/submissions/3/comments", "path=src/sum.rs&line=2&text=Neat");

    for (name, text, phrase) in [
        ("Cargo.toml", MANIFEST, "only its editable files"),
        ("notes.pdf", "", "only its editable files"),
        ("two.tar", &archive(&[("a/src/lib.rs", LIB), ("b/src/lib.rs", LIB)]), "several projects"),
        ("out.tar", &archive(&[("src/lib.rs", LIB), ("../sum.rs", SUM)]), "leads outside"),
    ] {
        assert_has(&upload(&[(name, text)]).expect(422), &[phrase]);
    }
    ada.send("POST", "/api/submissions", &[JSON], &parcel("tally.py", "")).expect(422);
    workspace.run(&["course", "export", "hw1", "--out", "out"]).exits(0);
    assert_eq!(read(&workspace, "out/submissions/ada/2/src/sum.rs"), SUM);
    assert_eq!(ira.total_of("Ada"), "100");
}

#[test]
fn a_terminal_submits_a_project_by_its_folder_or_by_any_of_its_files() {
    let workspace = cargo_course();
    let site = Site::start(&workspace);
    let laptop = Workspace::new();
    let run = |arguments: &[&str]| {
        Outcome::of(laptop.command(arguments).env("PATH", "").env("XDG_CONFIG_HOME", laptop.root.join(".config")))
    };
    run(&["login", &site.link("ada")]).exits(0);
    for (name, text) in [
        ("hw/Cargo.toml", MANIFEST),
        ("hw/src/lib.rs", LIB),
        ("hw/src/sum.rs", SUM),
        ("hw/tests/open.rs", ""),
        ("hw/target/debug/made.rs", ""),
        ("double.rs", &double(RIGHT)),
    ] {
        laptop.write(&format!("work/{name}"), text);
    }
    let submit = |path: &str| {
        let results = run(&["submit", path, "--format=json"]).exits(0).report().results;
        Vec::from_iter(results.into_iter().map(|result| result.problem))
    };
    assert_eq!(submit("work"), ["tally", "double"]);
    assert_eq!(submit("work/hw/src/sum.rs"), ["tally"]);
    assert_eq!(submit("work/double.rs"), ["double"]);
    laptop.write("tally.rs", LIB);
    assert_eq!(run(&["submit", "tally.rs", "--format=json"]).exits(1).only_result().score, Some(50.0));
    std::fs::remove_dir_all(laptop.root.join("work/hw/src")).unwrap();
    assert_has(&run(&["submit", "work/hw"]).exits(2).stderr, &["Cargo.toml", "only its editable files"]);
}

#[test]
fn each_tab_has_a_draft_and_a_run_takes_them_all() {
    let workspace = cargo_course();
    let site = Site::start(&workspace);
    let ada = site.person("ada");
    let send = |method: &str, route: &str, file: &str, text: &str| {
        let request = json!({ "text": text, "mode": "tests" }).to_string();
        ada.send(method, &format!("/api/problems/tally/{route}?file={file}"), &[JSON], &request)
    };
    assert_has(&send("POST", "run", "src/lib.rs", LIB).expect(200), &["50 / 100"]);
    send("PUT", "file", "src/sum.rs", SUM).expect(200);
    let run = send("POST", "run", "src/lib.rs", LIB).expect(200);
    assert_has(&run, &["100 / 100"]);
    assert_lacks(&run, &[SECRET]);
    assert_eq!(ada.get("/api/problems/tally/file?file=src/sum.rs").json()["file"]["text"], SUM);
    assert_eq!(ada.get("/api/attempts/2").json()["files"][1], json!({ "name": "src/sum.rs", "text": SUM }));

    send("PUT", "file", "src/sum.rs", "from another window").expect(409);
    let aside = &ada.get("/api/problems/tally/progress").json()["set_aside"][0]["name"];
    let aside = ada.get(&format!("/api/problems/tally/set-aside/{}", aside.as_str().unwrap())).json();
    assert_eq!(aside["files"], json!([{ "name": "src/sum.rs", "text": "from another window" }]));
    for fixed in ["tests/open.rs", "tests/hidden.rs", "Cargo.toml"] {
        assert_has(&send("PUT", "file", fixed, "").expect(422), &["not an editable file"]);
    }
}

#[test]
fn drafts_from_before_there_were_tabs_are_kept() {
    let workspace = course("");
    let database = rusqlite::Connection::open(workspace.write(".gauntlet/course.db", "")).unwrap();
    database.execute_batch(include_str!("../../../src/course/db/1-initial.sql")).unwrap();
    let rows = "PRAGMA user_version = 1;
        INSERT INTO drafts VALUES ('ada', 'double', 'rust', 1, 'my draft');
        INSERT INTO set_aside VALUES ('ada', 'double', 'abc', 'rust', '\"conflict\"', 1, 'my other text');";
    database.execute_batch(rows).unwrap();
    drop(database);
    let site = Site::start(&workspace);
    let ada = site.person("ada");
    assert_eq!(ada.get("/api/problems/double/file").json()["file"]["text"], "my draft");
    assert_eq!(ada.get("/api/problems/double/progress").json()["set_aside"][0]["name"], "abc");
    assert_eq!(ada.get("/api/problems/double/set-aside/abc").json()["source"], "my other text");
}
