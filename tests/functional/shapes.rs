//! Files as people write them for practice sites and their own projects must work unchanged.

use crate::support::{DOUBLE, Verdict, Workspace, assert_verdict, double, manifest};

const METHOD: &str = "impl Solution {\n    pub fn double(n: i32) -> i32 { n * 2 }\n}\n";

#[test]
fn the_trait_may_be_implemented_for_any_type() {
    let body = "{ fn double(n: i32) -> i32 { n * 2 } }";
    Workspace::double().accepts_all(&[
        ("supplied", &format!("impl Double for Solution {body}")),
        ("own-type", &format!("struct Mine;\nimpl Double for Mine {body}")),
        ("own-trait", &format!("trait Double {{ fn double(n: i32) -> i32; }}\nimpl Double for Solution {body}")),
    ]);
}

#[test]
fn solution_may_be_declared_in_any_spelling_or_not_at_all() {
    Workspace::double().accepts_all(&[
        ("undeclared", METHOD),
        ("unit", &format!("struct Solution;\n{METHOD}")),
        ("braces", &format!("#[derive(Debug, Default)]\npub struct Solution {{}}\n{METHOD}")),
        ("tuple-below", &format!("{METHOD}pub(crate) struct Solution();")),
        ("enum", &format!("enum Solution {{}}\n{METHOD}")),
        ("conditional", &format!("#[cfg(feature = \"local\")]\nstruct Solution;\n{METHOD}")),
        ("from-crate", &format!("use crate::Solution;\n{METHOD}")),
        ("from-parent", &format!("use super::*;\n{METHOD}")),
        ("parent-path", &METHOD.replace("impl ", "impl super::")),
        ("crate-path", &METHOD.replace("impl ", "impl crate::")),
        ("module-path", &format!("struct Solution;\nmod day1 {{ {} }}", METHOD.replace("impl ", "impl super::"))),
        ("feature-off", &format!("#[cfg(feature = \"slow\")]\nmod a {{ struct Solution; {METHOD} }}\n{METHOD}")),
        ("in-a-module", &format!("mod day1 {{\nstruct Solution;\n{METHOD}}}")),
        ("module-imports-it", &format!("mod day1 {{\nuse super::Solution;\n{METHOD}}}")),
    ]);
}

#[test]
fn the_function_may_be_free_private_or_respelled() {
    Workspace::double().accepts_all(&[
        ("free", "pub fn double(n: i32) -> i32 { n * 2 }"),
        ("private", "impl Solution { fn double(mut value: i32) -> i32 { value *= 2; value } }"),
        ("takes-self", "impl Solution { pub fn double(&self, n: i32) -> i32 { n * 2 } }"),
        ("unsafe-capital", "impl Solution { unsafe fn Double(n: i32) -> i32 { n * 2 } }"),
        (
            "helper-of-that-name",
            "fn double(n: i32) -> i32 { n }\nimpl Solution { fn double(n: i32) -> i32 { double(n) * 2 } }",
        ),
    ]);
}

#[test]
fn its_own_main_and_tests_are_not_run() {
    Workspace::double().accepts_all(&[
        ("main", &format!("{METHOD}fn main() {{ panic!(\"{{}}\", Solution::double(1)) }}")),
        ("module", &format!("{METHOD}#[cfg(test)]\nmod tests {{ use rstest::*; fn double() {{}} }}")),
        ("bare", &format!("{METHOD}#[test]\nfn check() {{ assert_eq!(Solution::double(1), absent!()); }}")),
        ("bare-module", &format!("{METHOD}mod tests {{ struct Solution; #[test] fn check() {{}} }}")),
        (
            "bench",
            &format!("#![feature(test)]\nextern crate test;\n{METHOD}#[bench]\nfn b(_: &mut test::Bencher) {{}}"),
        ),
    ]);
}

#[test]
fn what_surrounds_the_code_does_not_matter() {
    Workspace::double().accepts_all(&[
        ("attribute", &format!("//! Notes.\n#![allow(dead_code)]\n{METHOD}")),
        ("denied-warning", &format!("#![deny(warnings)]\n#[deny(unused)]\nfn Unused(x: i32) {{}}\n{METHOD}")),
        ("no-unsafe", &format!("#![forbid(unsafe_code)]\n{METHOD}")),
        ("doc-comment-last", &format!("{METHOD}/**\n * How it is called.\n */")),
        ("line-comment-last", &format!("{METHOD}// no newline follows")),
        ("crlf", &METHOD.replace('\n', "\r\n")),
        ("byte-order-mark", &format!("\u{feff}{METHOD}")),
        ("shebang", &format!("#!/usr/bin/env rust-script\n{METHOD}")),
    ]);
}

#[test]
fn other_encodings_are_read() {
    let workspace = Workspace::double();
    let utf16: Vec<u8> = format!("\u{feff}{METHOD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [utf16, [b"// caf\xe9\n", METHOD.as_bytes()].concat()] {
        assert_verdict(&workspace.judge(saved), Verdict::Accepted, &[]);
    }
}

#[test]
fn its_own_names_shadow_nothing_that_the_grader_needs() {
    let names = "struct Vec; struct String; struct Option; struct File; struct Wire; enum Result { Ok, Err }\n\
        macro_rules! include { () => {} }";
    let workspace =
        Workspace::with_problem("count", &manifest("fn count(s: String) -> usize", &[("{ s = 'ab' }", "2")]));
    workspace.accepts_all(&[("names", &format!("{names}\nfn count(s: std::string::String) -> usize {{ s.len() }}"))]);
}

#[test]
fn the_standard_library_links_and_runs() {
    let wide = "let big = std::hint::black_box(n as i128) << 100;\n\
        ((big / std::hint::black_box(1 << 99)) as u128 % std::hint::black_box(u128::MAX)) as f64 as i32";
    let maths = "let x = std::hint::black_box(n as f64);\n\
        (x.ln().exp() + x.powf(3.0).cbrt() + x.sin().hypot(x.cos()) - 1.0 + (x % 7.0).powi(n)).round() as i32";
    let maps = "use std::collections::*;\n\
        let map: HashMap<i32, i32> = (0..50).map(|key| (key, key * 2)).collect();\n\
        BinaryHeap::from_iter(BTreeSet::from([map[&n]])).pop().unwrap()";
    let threads = "let (sender, results) = std::sync::mpsc::channel();\n\
        assert!(std::thread::available_parallelism().is_ok());\n\
        std::thread::scope(|scope| for _ in 0..2 { scope.spawn(|| sender.send(n).unwrap()); });\n\
        results.try_iter().sum()";
    let locals = "thread_local!(static SEEN: std::cell::RefCell<Vec<i32>> = Default::default());\n\
        std::thread::spawn(|| SEEN.with_borrow_mut(|seen| seen.push(1))).join().unwrap();\n\
        SEEN.with_borrow_mut(|seen| { seen.extend([n, n]); seen.iter().sum() })";
    let clocks = "let _ = std::time::SystemTime::now();\n\
        assert!(std::time::Instant::now().elapsed().as_secs() < 3600);\n\
        std::panic::catch_unwind(|| panic!()).unwrap_or(n * 2)";
    let files = [
        ("wide", wide),
        ("maths", maths),
        ("maps", maps),
        ("threads", threads),
        ("locals", locals),
        ("clocks", clocks),
    ]
    .map(|(name, body)| (name, double(body)));
    Workspace::with_problem("double", DOUBLE).accepts_all(&files.each_ref().map(|(name, code)| (*name, code.as_str())));
}

#[test]
fn wide_integers_arrive_and_return_exactly() {
    let input = format!("{{ a = '{}', b = '{}' }}", i128::MIN, u128::MAX);
    let output = format!("'[{}, {}]'", u128::MAX, i128::MIN);
    let workspace =
        Workspace::with_problem("swap", &manifest("fn swap(a: i128, b: u128) -> (u128, i128)", &[(&input, &output)]));
    assert_verdict(&workspace.judge("fn swap(a: i128, b: u128) -> (u128, i128) { (b, a) }"), Verdict::Accepted, &[]);
    assert_verdict(
        &workspace.judge("fn swap(a: i128, b: u128) -> (u128, i128) { (b - 1, a) }"),
        Verdict::WrongAnswer,
        &[],
    );
}

#[test]
fn an_argument_changed_in_place_is_the_answer() {
    let workspace = Workspace::with_problem(
        "flip",
        &manifest("fn flip(xs: &mut Vec<char>)", &[("{ xs = ['a', 'é'] }", "['é', 'a']")]),
    );
    assert_verdict(&workspace.judge("fn flip(xs: &mut [char]) { xs.reverse() }"), Verdict::Accepted, &[]);
    assert_verdict(&workspace.judge("fn flip(xs: &mut Vec<char>) {}"), Verdict::WrongAnswer, &[]);
}

fn commented(code: &str) -> String {
    code.lines().map(|line| format!("// {line}\n")).collect()
}

#[test]
fn list_nodes_may_be_declared_imported_or_only_in_a_comment() {
    let node = "#[derive(PartialEq, Eq, Clone, Debug)]\n\
        pub struct ListNode { pub val: i32, pub next: Option<Box<ListNode>> }\n\
        impl ListNode { #[inline] fn new(val: i32) -> Self { ListNode { next: None, val } } }\n";
    let signature = "fn reverse(mut head: Option<Box<ListNode>>) -> Option<Box<ListNode>>";
    let code = format!(
        "impl Solution {{ pub {signature} {{
            let mut done = None;
            while let Some(node) = head {{
                done = Some(Box::new(ListNode {{ next: done, ..ListNode::new(node.val) }}));
                head = node.next;
            }}
            done
        }} }}"
    );
    let examples = [("{ head = [1, 2, 3] }", "[3, 2, 1]"), ("{ head = [] }", "[]")];
    Workspace::with_problem("reverse", &manifest(signature, &examples)).accepts_all(&[
        ("declared", &format!("{node}{code}")),
        ("comment", &format!("{}{code}", commented(node))),
        ("imported", &format!("use crate::util::linked_list::{{ListNode, to_list}};\n{code}")),
        ("outside-crate", &format!("use practice_prelude::ListNode;\n{code}")),
        ("other-file", &format!("mod list;\nuse list::ListNode;\n{code}")),
        ("other-file-glob", &format!("mod list;\nuse list::*;\n{code}")),
        ("other-file-self", &format!("mod list;\nuse self::list::ListNode;\n{code}")),
        ("extended", &format!("impl std::ops::Not for ListNode {{ type Output = (); fn not(self) {{}} }}\n{code}")),
    ]);
}

#[test]
fn tree_nodes_may_be_declared_imported_or_only_in_a_comment() {
    let node = "#[derive(Debug, PartialEq, Eq)]\n\
        pub struct TreeNode { pub val: i32, pub left: Option<Rc<RefCell<TreeNode>>>, pub right: Option<Rc<RefCell<TreeNode>>> }\n\
        impl TreeNode { pub fn new(val: i32) -> Self { TreeNode { val, left: None, right: None } } }\n";
    let signature = "fn mirror(root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>>";
    let code = format!(
        "use std::rc::Rc;\nuse std::cell::RefCell;
        impl Solution {{ pub {signature} {{
            let root = root?;
            let mut copy = TreeNode::new(root.borrow().val);
            copy.left = Self::mirror(root.borrow().right.clone());
            copy.right = Self::mirror(root.borrow().left.clone());
            Some(Rc::new(RefCell::new(copy)))
        }} }}"
    );
    let examples = [("'root = [5,null,8,6]'", "'[5,8,null,null,6]'"), ("{ root = [] }", "[]")];
    Workspace::with_problem("mirror", &manifest(signature, &examples)).accepts_all(&[
        ("declared", &format!("{node}{code}")),
        ("comment", &format!("{}{code}", commented(node))),
        ("imported", &format!("use super::util::tree::{{TreeNode, to_tree}};\n{code}")),
        (
            "in-a-module",
            &format!("mod tree {{ use std::{{cell::RefCell, rc::Rc}};\n{node} }}\nuse tree::TreeNode;\n{code}"),
        ),
    ]);
}

fn tally_problem(name: &str) -> String {
    let signature = format!(
        "impl {name} {{ fn new(start: i32) -> Self; fn add_all(&self, xs: Vec<i32>); fn total(&self) -> i32; }}"
    );
    let input = format!("{{ calls = ['{name}', 'addAll', 'total'], args = [[1], [[2, 3]], []] }}");
    manifest(&signature, &[(&input, "'[null, null, 6]'")])
}

fn tally(name: &str) -> String {
    format!(
        "struct {name} {{ sum: i32 }}

        /**
         * A method may take `&mut self`.
         */
        impl {name} {{
            fn new(start: i32) -> Self {{ Self {{ sum: start }} }}
            fn add_all(&mut self, xs: Vec<i32>) {{ self.sum += xs.iter().sum::<i32>(); }}
            fn total(&self) -> i32 {{ self.sum }}
        }}

        /**
         * let object = {name}::new(start);
         */"
    )
}

#[test]
fn a_design_file_has_private_methods_and_ends_with_a_doc_comment() {
    for name in ["Tally", "Solution"] {
        let workspace = Workspace::with_problem("running-sum", &tally_problem(name));
        assert_verdict(&workspace.judge(tally(name)), Verdict::Accepted, &[]);
        assert_verdict(&workspace.judge(tally(name).replace("+=", "=")), Verdict::WrongAnswer, &[]);
    }
}

#[test]
fn a_design_type_called_solution_does_not_claim_other_problems_files() {
    let workspace = Workspace::double();
    workspace.problem("running-sum", &tally_problem("Solution"));
    workspace.accepts_all(&[("first", METHOD), ("second", &tally("Solution"))]);
}

#[test]
fn a_design_file_that_lacks_a_method_is_told_which() {
    let workspace = Workspace::with_problem("running-sum", &tally_problem("Tally"));
    let result = workspace.judge(tally("Tally").replace("fn total", "fn sum"));
    assert_verdict(&result, Verdict::CompileError, &["`total`", "fn total(&self) -> i32"]);
}
