//! Generated tests are the same on every machine and in every release.
//!
//! Stored problems rely on that: if a digest here changes, so do their hidden tests and the grades given by them.
//! Mend the generator, not the digest.

use crate::support::{Verdict, Workspace, assert_verdict, manifest};

/// The digest of the names and inputs of forty tests, in the order in which they count.
fn digest(signature: &str, example: (&str, &str), constraints: &str, code: &str) -> String {
    let tables = format!("[constraints]\n{constraints}\n[[generate]]\ncount = 40\nseed = 7\n");
    let workspace = Workspace::with_problem("fixture", &(manifest(signature, &[example]) + &tables));
    workspace.reference("fixture", code);
    let result = workspace.judge_with(code, &["--reveal"]);
    assert_verdict(&result, Verdict::Accepted, &[]);
    assert_eq!(result.total, 41);
    let tests = result.tests.iter().map(|test| format!("{} {}\n", test.name, test.input.as_ref().unwrap().as_str()));
    blake3::hash(tests.collect::<String>().as_bytes()).to_hex()[..16].into()
}

fn function_digest(params: &str, input: &str, constraints: &str) -> String {
    let signature = format!("fn fixture({params}) -> u8");
    digest(&signature, (input, "0"), constraints, &format!("use std::{{cell::RefCell, rc::Rc}};\n{signature} {{ 0 }}"))
}

#[test]
fn integers() {
    macro_rules! whole_ranges {
        ($($ty:ident)*) => { [$((stringify!($ty), format!("{}..={}", $ty::MIN, $ty::MAX))),*] };
    }
    let mut types = whole_ranges!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize).to_vec();
    types.extend([("i128", format!("-{0}..={0}", i128::MAX)), ("u128", format!("0..={}", i128::MAX))]);
    let types: [_; 12] = types.try_into().unwrap();
    let params = types.each_ref().map(|(ty, _)| format!("an_{ty}: {ty}")).join(", ");
    let input = types.each_ref().map(|(ty, _)| format!("an_{ty} = 0")).join(", ");
    let constraints = types.map(|(ty, range)| format!("an_{ty} = {{ values = '{range}' }}")).join("\n");
    assert_eq!(function_digest(&params, &format!("{{ {input} }}"), &constraints), "c105431144cf7b2a");
}

#[test]
fn other_scalars_and_text() {
    let params = "x: f64, flag: bool, letter: char, word: String, text: &str, maybe: Option<i32>, pair: (u8, bool)";
    let input = "{ x = 0.0, flag = true, letter = 'a', word = 'a', text = '', maybe = 1, pair = [1, true] }";
    let constraints = "x = { values = '-1.5..=1000.0' }
        letter = { alphabet = 'a-cé' }
        word = { len = '1..=30', alphabet = 'a-z' }
        text = { len = '0..=len(word)', alphabet = '()' }
        maybe = { values = '1..=9' }
        pair = { values = '0..=255' }";
    assert_eq!(function_digest(params, input, constraints), "10b9ae06562d4e3b");
}

#[test]
fn vectors() {
    let params =
        "n: usize, xs: &[i64], grid: Vec<Vec<i32>>, rows: Vec<Vec<u8>>, words: Vec<String>, edges: Vec<(usize, usize)>";
    let input = "{ n = 1, xs = [0], grid = [[0]], rows = [], words = ['a'], edges = [] }";
    let constraints = "n = { values = '1..=50' }
        xs = { len = 'n', values = '-100..=100', sorted = true, distinct = true }
        grid = { len = ['1..=20', '1..=20'], values = '-100_000..=100_000' }
        rows = { len = ['0..=5', '0..=5'], values = '0..=255', ragged = true }
        words = { len = ['1..=5', '1..=8'], alphabet = 'a-z' }
        edges = { len = '0..=30', values = '0..n' }";
    assert_eq!(function_digest(params, input, constraints), "f8e67ef2461d3fa2");
}

#[test]
fn nodes() {
    let tree = "Option<Rc<RefCell<TreeNode>>>";
    let params = format!("list: Option<Box<ListNode>>, tree: {tree}, search: {tree}");
    let constraints = "list = { len = '0..=30', values = '-9..=9' }
        tree = { len = '0..=40', values = '-100..=100' }
        search = { len = '0..=40', values = '0..=999', sorted = true, distinct = true }";
    assert_eq!(function_digest(&params, "{ list = [], tree = [], search = [] }", constraints), "125caa56774ddf2c");
}

#[test]
fn calls() {
    let signature =
        "impl Fixture { fn new(size: u8) -> Self; fn put(&self, key: i32); fn has(&self, key: i32) -> bool; }";
    let code = "struct Fixture;
        impl Fixture { fn new(_: u8) -> Self { Self } fn put(&self, _: i32) {} fn has(&self, _: i32) -> bool { true } }";
    let example = ("{ calls = ['Fixture', 'has'], args = [[1], [1]] }", "'[null, true]'");
    let constraints = "calls = { len = '2..=50' }\nsize = { values = '1..=9' }\nkey = { values = '0..=100' }";
    assert_eq!(digest(signature, example, constraints, code), "dcf819d8c0efd8cf");
}
