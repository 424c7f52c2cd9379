//! Every key of `problem.toml`. This one table drives both the checks and the JSON Schema.

use super::DIFFICULTIES;

pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub doc: &'static str,
    pub required: bool,
}

pub enum Kind {
    Text,
    Texts,
    Flag,
    Integer(i64, i64),
    Fraction,
    OneOf(&'static [&'static str]),
    /// A range, or an array of them.
    Ranges,
    /// A flag, or a level of nesting counted from 1.
    Level,
    /// Checked against the signature.
    Value,
    Table(&'static [Key]),
    Tables(&'static [Key]),
    /// A table of [`RULES`] for each parameter.
    Constraints,
}

const fn optional(name: &'static str, kind: Kind, doc: &'static str) -> Key {
    Key { name, kind, doc, required: false }
}

const fn required(name: &'static str, kind: Kind, doc: &'static str) -> Key {
    Key { name, kind, doc, required: true }
}

const VERDICTS: &[&str] =
    &["wrong_answer", "runtime_error", "time_limit", "memory_limit", "output_limit", "compile_error"];

#[rustfmt::skip]
pub const PROBLEM: &[Key] = &[
    optional("format", Kind::Integer(1, 1), "The version of this file format."),
    required("title", Kind::Text, "The problem's name."),
    optional("summary", Kind::Text, "One line for lists."),
    optional("tags", Kind::Texts, "Topics to filter by."),
    optional("difficulty", Kind::OneOf(&DIFFICULTIES), "How hard the problem is."),
    optional("points", Kind::Integer(1, 1_000_000), "What it is worth. The default is 100."),
    optional("minutes", Kind::Integer(1, 100_000), "About how long it takes to solve."),
    optional("signature", Kind::Text, "A Rust function, such as \"fn sum(xs: Vec<i32>) -> i64\", or an impl block with a constructor and methods. Without it, solutions read stdin and write stdout."),
    optional("languages", Kind::Texts, "The only languages that submissions may use."),
    optional("reference", Kind::Text, "The reference's file. The default is the file called reference, in any language."),
    optional("source", Kind::Text, "Where the problem comes from."),
    optional("license", Kind::Text, "The terms under which it may be used."),
    optional("trait", Kind::Text, "The trait's name. The default is the folder's name in CamelCase."),
    required("statement", Kind::Text, "The task, in Markdown."),
    optional("hints", Kind::Texts, "Revealed one at a time, in order."),
    optional("editorial", Kind::Text, "Markdown, shown once solved or on request."),
    optional("counterexamples", Kind::Flag, "Whether a failed run looks for a small failing input. The default is true."),
    optional("published", Kind::Flag, "Marks a students' copy, which has the examples only."),
    optional("limits", Kind::Table(LIMITS), "What each test may use."),
    optional("rust", Kind::Table(RUST), "How submissions are built."),
    optional("compare", Kind::Table(COMPARE), "How answers are compared. The default is exactly."),
    optional("constraints", Kind::Constraints, "One entry per parameter."),
    optional("groups", Kind::Tables(GROUP), "Shares of the points. A test that names no group is in the first."),
    optional("examples", Kind::Tables(TEST), "Tests that students see."),
    optional("tests", Kind::Tables(TEST), "Hidden tests."),
    optional("generate", Kind::Tables(GENERATE), "Hidden tests made from the constraints and a seed."),
    optional("solutions", Kind::Tables(&[required("file", Kind::Text, "A right solution.")]), "More solutions that verify requires to be accepted."),
    optional("mistakes", Kind::Tables(MISTAKE), "Known wrong solutions."),
];

#[rustfmt::skip]
const LIMITS: &[Key] = &[
    optional("time_ms", Kind::Integer(10, 600_000), "CPU time. The default is 1000."),
    optional("memory_mib", Kind::Integer(8, 65_536), "Peak resident memory. The default is 256."),
    optional("output_mib", Kind::Integer(1, 1024), "Prints. The default is 8."),
    optional("time_factors", Kind::Flag, "Whether slower languages get more time. The default is true."),
    optional("compile_ms", Kind::Integer(100, 600_000), "CPU time for the build. The default is 20000."),
];

#[rustfmt::skip]
const RUST: &[Key] = &[
    optional("edition", Kind::OneOf(&["2018", "2021", "2024"]), "The default is 2024."),
    optional("overflow_checks", Kind::Flag, "Whether integer overflow panics. The default is true."),
];

#[rustfmt::skip]
const COMPARE: &[Key] = &[
    optional("tolerance", Kind::Fraction, "The absolute or relative error that floats may have."),
    optional("unordered", Kind::Level, "How many levels of nesting ignore order."),
    optional("checker", Kind::Text, "A file that decides, when several answers are right. For stdin/stdout, an ICPC output validator in any language."),
    optional("checker_files", Kind::Texts, "For stdin/stdout: other files that the checker is built with."),
    optional("flags", Kind::Text, "For stdin/stdout: the ICPC validator flags, such as \"case_sensitive\"."),
];

#[rustfmt::skip]
pub const RULES: &[Key] = &[
    optional("len", Kind::Ranges, "One range, such as \"1..=200\", or one per level of nesting."),
    optional("values", Kind::Ranges, "One range for every number, or one per position in a row or tuple."),
    optional("alphabet", Kind::Text, "The characters allowed, such as \"a-z0-9\"."),
    optional("sorted", Kind::Level, "Ascending order; for a tree, a binary search tree. A number names an inner level."),
    optional("distinct", Kind::Level, "No element comes twice. A number names an inner level."),
    optional("ragged", Kind::Flag, "Whether rows may differ in length. By default strings may and vectors may not."),
];

#[rustfmt::skip]
const GROUP: &[Key] = &[
    required("name", Kind::Text, "What tests call this group."),
    optional("weight", Kind::Integer(0, 1_000_000), "Its share, relative to the other groups. The default is 1."),
    optional("requires", Kind::Texts, "Earlier groups that must pass wholly for this one to score."),
    optional("all_or_nothing", Kind::Flag, "Whether one failure forfeits the whole group."),
];

#[rustfmt::skip]
const TEST: &[Key] = &[
    optional("name", Kind::Text, "Shown even for a hidden test."),
    optional("group", Kind::Text, "The name of its group."),
    optional("input", Kind::Value, "A value for each parameter. A string may hold a value as JSON text."),
    optional("input_file", Kind::Text, "A file beside this one that holds the input."),
    optional("output", Kind::Value, "The right answer. Without it, the reference supplies one."),
    optional("output_file", Kind::Text, "A file beside this one that holds the answer as JSON."),
    optional("folder", Kind::Text, "For stdin/stdout: a folder in which each .in file, with its .ans, is a test."),
    optional("flags", Kind::Text, "For stdin/stdout: validator flags in place of the problem's."),
    optional("explanation", Kind::Text, "Why that is the answer, in Markdown."),
];

#[rustfmt::skip]
const GENERATE: &[Key] = &[
    optional("name", Kind::Text, "Its tests are called this, with a number."),
    optional("group", Kind::Text, "The name of their group."),
    optional("count", Kind::Integer(1, 1000), "How many tests to make. The default is 30."),
    optional("seed", Kind::Integer(0, i64::MAX), "Another seed gives other tests. The default is 0."),
    optional("constraints", Kind::Constraints, "Narrows the problem's own constraints."),
    optional("size", Kind::Ranges, "The sizes that generator.rs is asked for. The default is \"1..=100\"."),
];

#[rustfmt::skip]
const MISTAKE: &[Key] = &[
    required("file", Kind::Text, "A wrong solution, such as \"mistakes/greedy.rs\"."),
    optional("verdict", Kind::OneOf(VERDICTS), "The verdict that it must get. The default is wrong_answer."),
    optional("any_of", Kind::Texts, "In place of `verdict`: some test, not only the first to fail, must get one of these."),
    optional("permitted", Kind::Texts, "With `any_of`: the other verdicts that tests may get."),
    optional("message", Kind::Text, "What to tell a student whose code fails in the same way."),
];
