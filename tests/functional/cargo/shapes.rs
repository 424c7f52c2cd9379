//! The shapes that real courses' projects have.

use super::{failures, grade_each, of, with_files};
use crate::support::Verdict::{Accepted, CompileError, RuntimeError, WrongAnswer};
use crate::support::{assert_has, assert_verdict};

const STARTER: &str = r#"/// ```
/// # use clock::half;
/// assert_eq!(half(4), 2);
/// ```
///
/// ```should_panic
/// clock::half(3);
/// ```
///
/// ```
/// let number: u32 = "6".parse()?;
/// assert_eq!(clock::half(number), 3);
/// # Ok::<(), std::num::ParseIntError>(())
/// ```
///
/// ```text
/// not code
/// ```
pub fn half(number: u32) -> u32 { todo!() }

/// ```compile_fail
/// let ticket = clock::Ticket;
/// let _ = (ticket, ticket);
/// ```
pub struct Ticket;

#[cfg(test)]
mod inner;
"#;

const TESTS: &str = r#"use clock::half;

#[test]
#[should_panic(expected = "odd")]
fn refuses() { half(1); }

#[test]
fn returns() -> Result<(), String> { if half(2) == 1 { Ok(()) } else { Err("no".into()) } }

macro_rules! halves { ($($name:ident: $number:expr),*) => { $(#[test] fn $name() { assert_eq!(half(2 * $number), $number); })* } }
halves!(zero: 0, ten: 10);

#[test]
fn with_files_and_threads() {
    let number = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/number.txt")).unwrap();
    let path = std::env::temp_dir().join("half");
    std::fs::File::create_new(&path).unwrap();
    std::thread::scope(|scope| { scope.spawn(|| std::fs::write(&path, half(number.parse().unwrap()).to_string())); });
    assert_eq!(std::fs::read_to_string(path).unwrap(), "4");
}
"#;

#[test]
fn every_kind_of_test_counts() {
    let half =
        "pub fn half(number: u32) -> u32 { assert!(number % 2 == 0, \"odd\"); number >> SHIFT }\nconst SHIFT: u32 = 1;";
    let right = format!("{half} pub struct Ticket;");
    let workspace = with_files(
        "",
        &[
            ("project/src/lib.rs", STARTER),
            ("project/src/inner.rs", "#[test] fn private() { assert_eq!(super::SHIFT, 1); }"),
            ("project/tests/open.rs", TESTS),
            ("project/tests/number.txt", "8"),
            (
                "hidden/src/lib.rs",
                "#[cfg(test)] mod more { #[test] fn shifts() { assert_eq!(8 >> super::SHIFT, 4); } }",
            ),
            ("reference/src/lib.rs", &right),
        ],
    );
    let lax = "pub fn half(number: u32) -> u32 { number / 2 } #[derive(Clone, Copy)] pub struct Ticket;";
    let report = grade_each(&workspace, &[("right", &right), ("lax", lax), ("no-type", half), ("starter", STARTER)]);
    assert_verdict(of(&report, "right"), Accepted, &[]);
    let names: Vec<_> = of(&report, "right").tests.iter().map(|test| (test.name.as_str(), test.hidden)).collect();
    let open = "inner::private open::refuses open::returns open::with_files_and_threads open::ten open::zero \
                doc::half doc::half_2 doc::half_3 doc::Ticket";
    assert_eq!(names, Vec::from_iter(open.split(' ').map(|name| (name, false)).chain([("more::shifts", true)])));
    assert_eq!(
        failures(of(&report, "lax")),
        [
            ("inner::private", CompileError),
            ("open::refuses", WrongAnswer),
            ("doc::half_2", WrongAnswer),
            ("doc::Ticket", WrongAnswer),
            ("more::shifts", CompileError)
        ]
    );
    assert_eq!(failures(of(&report, "no-type")), [("doc::Ticket", CompileError)]);
    assert!(failures(of(&report, "starter")).contains(&("doc::half_2", RuntimeError)));
}

/// The versions are those that Gauntlet itself is built with, so Cargo has them already.
#[test]
fn dependencies_macros_features_and_a_build_script_work() {
    let manifest = "[package]\nname = 'clock'\nversion = '1.2.3'\nedition = '2021'\n\
        [dependencies]\ninclude_dir_macros = '0.7'\n[dev-dependencies]\nitoa = '1'\n[features]\nextra = []\n";
    let script = "fn main() {
        std::fs::write(std::env::var(\"OUT_DIR\").unwrap() + \"/made.rs\", \"pub const HOURS: u32 = 24;\").unwrap();
        println!(\"cargo::rustc-env=ZONE=UTC\");
    }";
    let right = "include!(concat!(env!(\"OUT_DIR\"), \"/made.rs\"));
        mod include_dir { pub struct Dir; impl Dir { pub const fn new(_: &str, all: &[DirEntry]) -> usize { all.len() } }
            pub enum DirEntry<'a> { File(File), Other(&'a str) } pub struct File; impl File { pub const fn new(_: &str, _: &[u8]) -> File { File } } }
        pub const FILES: usize = include_dir_macros::include_dir!(\"$CARGO_MANIFEST_DIR/data\");
        pub const ABOUT: [&str; 2] = [env!(\"ZONE\"), env!(\"CARGO_PKG_VERSION\")];";
    let tests = "#[cfg(feature = \"extra\")] #[test] fn works() {
        assert_eq!((itoa::Buffer::new().format(clock::HOURS), clock::FILES, clock::ABOUT), (\"24\", 1, [\"UTC\", \"1.2.3\"]));
    }";
    let workspace = with_files(
        "features = ['extra']",
        &[
            ("project/Cargo.toml", manifest),
            ("project/build.rs", script),
            ("project/data/one.txt", "1"),
            ("project/src/lib.rs", ""),
            ("project/tests/open.rs", tests),
            ("reference.rs", right),
        ],
    );
    workspace.write("clock.rs", right);
    let mut command = workspace.command(&["test", "clock.rs", "--format", "json"]);
    let result = crate::support::Outcome::of(command.env("CARGO_NET_OFFLINE", "true")).only_result();
    assert_verdict(&result, Accepted, &[]);
    assert_eq!(result.total, 1);
}

#[test]
fn an_assignment_grades_some_modules_of_a_terms_crate() {
    let week = |body: &str| {
        format!(
            "pub fn answer() -> i32 {{ {body} }}\n#[cfg(test)] mod tests {{ #[test] fn answers() {{ assert_eq!(super::answer(), 1); }} }}"
        )
    };
    let workspace = with_files(
        "editable = ['src/week1.rs']\nskip = ['week2::*', 'later::*']",
        &[
            ("project/src/main.rs", "mod week1; mod week2; fn main() { let _: week1::Answer = week1::answer(); }"),
            ("project/src/week1.rs", &week("todo!()")),
            ("project/src/week2.rs", &week("todo!()")),
            ("project/tests/later.rs", "#[test] fn does_not_compile_yet() { later() }"),
            ("reference/src/week1.rs", "pub type Answer = i32; pub fn answer() -> Answer { 1 }"),
        ],
    );
    workspace
        .write("submissions/right/clock/src/week1.rs", "pub type Answer = i32; pub fn answer() -> Answer { 3 - 2 }");
    workspace.write("submissions/right/clock/src/week2.rs", "half written");
    workspace.write("submissions/starter/clock/src/week1.rs", week("todo!()"));
    let report = workspace.grade(&[]);
    assert_verdict(of(&report, "right"), Accepted, &[]);
    assert_eq!(of(&report, "right").total, 1);
    assert_verdict(of(&report, "starter"), RuntimeError, &["unfinished code"]);
    assert_has(&of(&report, "starter").notes[0], &["left out", "`Answer`", "at src/main.rs:1"]);

    workspace.write("submissions/elsewhere/clock/src/week2.rs", week("1"));
    let refusal = workspace.run(&["test", "submissions/elsewhere/clock"]).exits(2).stderr;
    assert_has(&refusal, &["it has none of the files that clock takes; add src/week1.rs"]);
    let report = workspace.grade(&[]);
    assert!(report.results.iter().all(|result| result.author != "elsewhere"));
    assert!(report.unmatched.iter().any(|file| file.path.contains("elsewhere")));
}

#[test]
fn tests_may_count_allocations_and_import_what_the_student_does() {
    let counting = "use std::alloc::{GlobalAlloc, Layout, System};
        use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
        static BYTES: AtomicUsize = AtomicUsize::new(0);
        struct Counting;
        unsafe impl GlobalAlloc for Counting {
            unsafe fn alloc(&self, layout: Layout) -> *mut u8 { BYTES.fetch_add(layout.size(), SeqCst); unsafe { System.alloc(layout) } }
            unsafe fn dealloc(&self, at: *mut u8, layout: Layout) { unsafe { System.dealloc(at, layout) } }
        }
        #[global_allocator] static ALLOCATOR: Counting = Counting;
        #[test] fn is_frugal() { clock::count(); assert!(BYTES.load(SeqCst) < 1 << 20); }";
    let starter = "#[cfg(test)] use std::collections::HashSet;\n#[test] fn counts() { assert_eq!(count(), HashSet::from([1]).len()); }";
    let right = "use std::collections::HashSet; pub fn count() -> usize { HashSet::from([0]).len() }";
    let files = [
        ("project/src/lib.rs", starter),
        ("project/tests/memory.rs", counting),
        ("reference.rs", "pub fn count() -> usize { 1 }"),
    ];
    let wasteful = "pub fn count() -> usize { \"x\".repeat(1 << 21).len() >> 21 }";
    let report = grade_each(&with_files("", &files), &[("right", right), ("wasteful", wasteful)]);
    assert_verdict(of(&report, "right"), Accepted, &[]);
    assert_eq!(failures(of(&report, "wasteful")), [("memory::is_frugal", WrongAnswer)]);
}

#[test]
fn open_tests_run_again_when_hidden_files_change_what_they_do() {
    let table = "#[test] fn rows() { for row in include_str!(\"rows.txt\").lines() { assert_eq!(clock::double(row.parse().unwrap()), 2 * row.parse::<i32>().unwrap()); } }";
    let constant =
        |number: i32| format!("const N: i32 = {number};\n#[test] fn big() {{ assert_eq!(clock::double(N), N + N); }}");
    let two = "#[test] fn two() { assert_eq!(clock::double(2), 4); }";
    let more = format!("{two}\nconst N: i32 = 0;\n#[test] fn zero() {{ assert_eq!(clock::double(N), 0); }}");
    let common = [("project/src/lib.rs", ""), ("reference.rs", "pub fn double(n: i32) -> i32 { n + n }")];
    for (files, failed, total) in [
        (
            &[("project/tests/a.rs", table), ("project/tests/rows.txt", "2"), ("hidden/tests/rows.txt", "2\n3")][..],
            "a::rows",
            2,
        ),
        (
            &[
                ("project/tests/a.rs", &constant(2)),
                ("hidden/tests/a.rs", &constant(9)),
                ("project/tests/b.rs", two),
                ("hidden/tests/b.rs", &more),
            ],
            "a::big",
            4,
        ),
    ] {
        let report = grade_each(
            &with_files("", &[&common[..], files].concat()),
            &[("ada", "pub fn double(n: i32) -> i32 { n * n }")],
        );
        assert_eq!((failures(of(&report, "ada")), of(&report, "ada").total), (vec![(failed, WrongAnswer)], total));
    }
}
