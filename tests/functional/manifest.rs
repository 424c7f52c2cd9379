//! Faults in `problem.toml` come all together, each with its file, line and next step.

use serde_json::Value;

use crate::support::{DOUBLE, Workspace, assert_has};

fn refusal(manifest: impl AsRef<[u8]>) -> String {
    let workspace = Workspace::new();
    workspace.write("problems/double/problem.toml", manifest);
    workspace.run(&["show", "double"]).exits(2).stderr
}

#[test]
fn all_faults_come_together() {
    insta::assert_snapshot!(refusal(
        r#"titel = "Total"
difficulty = "fiendish"
signature = "fn total(xs: Vec<u8>, k: i32) -> i64"
statement = "Add."

[limits]
time_ms = "fast"
points = 10

[constraints]
xs = { len = "1..=3", values = "0..=9" }
kk = { values = "1..=5" }

[[examples]]
input = { xs = [1, 2, 3, 4], k = 1 }
output = 10

[[examples]]
input = { xs = [1], k = "two" }
output = 1

[[tests]]
group = "absent"
input = { xs = [1], k = 1 }
output = [1]

[[mistakes]]
file = "mistakes/absent.rs"
"#
    ));
}

#[test]
fn each_fault_has_its_place_and_a_next_step() {
    for (manifest, line, cause) in [
        (DOUBLE.replace("\"Double\"", "\"Double"), 1, "not valid TOML"),
        (DOUBLE.replace("n: i32", "n: BinaryHeap<i32>"), 2, "`BinaryHeap<i32>` is not supported"),
        (DOUBLE.replace("\"Double\"", "“Double”"), 1, "curly quotes"),
        (DOUBLE.replace("= 42", "=\u{a0}42"), 7, "U+00A0"),
        (DOUBLE.replace("21", "2147483648"), 6, "i32"),
        (DOUBLE.replace("{ n =", "{ m ="), 6, "`m`"),
        (DOUBLE.replace("output = 42", ""), 5, "no reference.rs"),
        (format!("format = 2\n{DOUBLE}"), 1, "update gauntlet"),
        (format!("{DOUBLE}[constraints]\nn = {{ values = '9..=1' }}"), 9, "9..=1"),
        (format!("{DOUBLE}[[groups]]\nname = 'a'\n[[groups]]\nname = 'b'"), 11, "has no tests"),
        (format!("{DOUBLE}[[tests]]\ninput_file = '../x'\noutput = 0"), 9, "outside the problem's folder"),
    ] {
        assert_has(&refusal(manifest), &[&format!("problems/double/problem.toml:{line}:"), cause, "help:"]);
    }
}

#[test]
fn line_ends_and_byte_order_marks_change_nothing() {
    let manifest = DOUBLE.replace("\"Return twice `n`.\"", "'''\nDoublé.\n\n    code\n'''");
    let page = |bytes: &[u8]| {
        let workspace = Workspace::new();
        workspace.write("problems/double/problem.toml", bytes);
        workspace.run(&["show", "double", "--format=json"]).exits(0).stdout
    };
    let windows = format!("\u{feff}{}", manifest.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(page(windows.as_bytes()), page(manifest.as_bytes()));
    assert_eq!(page(&utf16), page(manifest.as_bytes()));
    assert_has(&refusal(&utf16[2..]), &["UTF-16", "save it as UTF-8"]);
    assert_has(&refusal([DOUBLE.as_bytes(), b"# caf\xe9"].concat()), &["line 8", "UTF-8"]);
}

#[test]
fn size_and_depth_past_the_limit_are_refused_by_name() {
    assert_has(&refusal(DOUBLE.to_owned() + &"#".repeat(8 << 20)), &["limit of 8 MiB"]);
    let nested = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    for deep in [
        DOUBLE.replace("42", &nested),
        DOUBLE.replace("{ n = 21 }", &format!("'n = {nested}'")),
        DOUBLE.replace("-> i32", &format!("-> {}i32{}", "Vec<".repeat(100_000), ">".repeat(100_000))),
    ] {
        let refusal = refusal(deep);
        let first_line = refusal.lines().next().unwrap();
        assert!(["limit", "depth"].iter().any(|word| first_line.contains(word)), "{first_line}");
        assert!(refusal.len() < 2000, "{} bytes: {first_line}", refusal.len());
    }
}

/// The schema and the manual's page of keys are both made from the types in `src/problem/format`.
#[test]
fn the_committed_schema_and_page_of_keys_are_current() {
    let schema = Workspace::new().run(&["schema"]).exits(0);
    let mut page =
        "# The keys of problem.toml\n\n[The problem format](problem-format.md) shows them in use.\n".to_owned();
    describe_table("Top level", &schema.json(), &mut page, &mut Vec::new());
    for (path, current) in [("problems/problem.schema.json", &schema.stdout), ("docs/problem-keys.md", &page)] {
        let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var("INSTA_UPDATE").is_ok_and(|update| update == "always") {
            std::fs::write(&path, current).unwrap();
        }
        assert!(std::fs::read_to_string(&path).unwrap() == *current, "{path} is stale: run with INSTA_UPDATE=always");
    }
}

fn describe_table<'a>(heading: &str, table: &'a Value, page: &mut String, described: &mut Vec<&'a Value>) {
    let Some(keys) = table["properties"].as_object() else { return };
    if described.contains(&&table["properties"]) {
        return;
    }
    described.push(&table["properties"]);
    *page += &format!("\n## {heading}\n\n");
    for (name, key) in keys {
        let is_required = table["required"].as_array().is_some_and(|required| required.contains(&name.as_str().into()));
        let mut meaning = key["description"].as_str().unwrap().replace('<', "\\<");
        if let Some(choices) = key["enum"].as_array() {
            let choices: Vec<_> = choices.iter().filter_map(Value::as_str).collect();
            meaning += &format!(" One of `{}`.", choices.join("`, `"));
        } else if key["maximum"].as_i64().is_some_and(|most| most < i64::MAX) && key["minimum"] != key["maximum"] {
            meaning += &format!(" From {} to {}.", key["minimum"], key["maximum"]);
        }
        *page += &format!("- `{name}`{}: {meaning}\n", if is_required { " (required)" } else { "" });
    }
    for (name, key) in keys {
        let heading =
            if name == "examples" { "`[[examples]]` and `[[tests]]`".into() } else { format!("`[[{name}]]`") };
        describe_table(&heading, &key["items"], page, described);
        describe_table(&format!("`[{name}]`"), key, page, described);
        describe_table(&format!("Each entry of `[{name}]`"), &key["additionalProperties"], page, described);
    }
}
