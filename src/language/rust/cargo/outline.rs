//! Finds the tests in a file of a crate, and what else the file declares.

use std::ops::Range;

use crate::language::rust::items::{Item, items};
use crate::language::rust::tokens::{Kind, Token, lex};
use crate::model::project::folder_of;

/// An item, with where it stands.
pub struct Member {
    pub item: Item,
    /// The modules around it in its file, each followed by `::`.
    pub path: String,
    /// The bytes inside the nearest of those, or the whole file.
    pub scope: Range<usize>,
    /// Where the token before it ends. Its doc comments lie between.
    pub after: usize,
}

/// Every item of a file. Those in a module take its place, where `enters` says so.
pub fn members(tokens: &[Token], enters: &dyn Fn(&Item) -> bool) -> Vec<Member> {
    let mut found = Vec::new();
    let mut modules = vec![(0..tokens.len(), String::new(), 0..usize::MAX)];
    while let Some((range, path, scope)) = modules.pop() {
        for item in items(tokens, range) {
            if item.word(tokens, 0) == "mod" && item.word(tokens, 2) == "{" && enters(&item) {
                let body = item.body(tokens);
                let scope = tokens[body.start - 1].span.end..tokens[body.end].span.start;
                modules.push((body, format!("{path}{}::", item.word(tokens, 1)), scope));
            } else {
                let before = tokens.partition_point(|token| token.span.start < item.span.start).checked_sub(1);
                let after = before.map_or(0, |index| tokens[index].span.end);
                found.push(Member { item, path: path.clone(), scope: scope.clone(), after });
            }
        }
    }
    found.sort_by_key(|member| member.item.span.start);
    found
}

pub fn is_test_function(item: &Item) -> bool {
    item.attributes.iter().any(|attribute| {
        let name = attribute.split('(').next().and_then(|path| path.rsplit(':').next()).unwrap_or_default();
        ["test", "rstest", "test_case", "quickcheck"].contains(&name)
    })
}

pub fn function_name<'a>(item: &Item, tokens: &[Token<'a>]) -> Option<&'a str> {
    let words = item.parts.iter().map(|part| tokens[*part].text);
    let mut words = words.skip_while(|word| ["async", "unsafe", "extern"].contains(word) || word.starts_with('"'));
    words.next().filter(|word| *word == "fn").and(words.next())
}

/// Whether a test's path has this function or module in it. A macro may make several tests of one function.
pub fn is_within(path: &str, part: &str) -> bool {
    format!("::{path}::").replace("r#", "").contains(&format!("::{part}::").replace("r#", ""))
}

/// Each thing that a `use` brings in, as a whole path with its last word.
pub fn imports<'a>(item: &Item, tokens: &[Token<'a>]) -> Vec<(String, &'a str)> {
    let (mut found, mut path, mut opened) = (Vec::new(), Vec::new(), Vec::new());
    for token in tokens_of(item, tokens).iter().skip_while(|token| token.text != "use").skip(1) {
        match token.text {
            "{" => opened.push(path.len()),
            "," | "}" | ";" => {
                let start = opened.last().copied().unwrap_or(0);
                if let Some(last) = path.get(start..).and_then(<[&str]>::last) {
                    found.push((path.join(" ").replace(" : : ", "::"), *last));
                }
                if token.text == "}" {
                    opened.pop();
                }
                path.truncate(opened.last().copied().unwrap_or(0));
            }
            word => path.push(word),
        }
    }
    found
}

/// The items that exist only for testing: outermost ones, in order.
pub fn test_code(tokens: &[Token]) -> Vec<Member> {
    let is_marked = |item: &Item| {
        is_test_function(item)
            || ["cfg(test)", "cfg(all(test,"].iter().any(|start| item.attribute(start).is_some())
            || item.word(tokens, 0) == "mod"
                && item.word(tokens, 1) == "tests"
                && tokens_of(item, tokens).iter().any(|token| token.text == "test")
    };
    let all = members(tokens, &|item| !is_marked(item));
    let is_macro = |item: &Item| item.word(tokens, 1) == "!";
    let makers = all.iter().map(|member| &member.item).filter(|item| is_macro(item) && holds_a_test(item, tokens));
    let makers: Vec<_> = makers.map(|item| item.word(tokens, 2)).collect();
    let makes_tests =
        |item: &Item| is_macro(item) && (holds_a_test(item, tokens) || makers.contains(&item.word(tokens, 0)));
    all.into_iter().filter(|member| is_marked(&member.item) || makes_tests(&member.item)).collect()
}

pub fn holds_a_test(item: &Item, tokens: &[Token]) -> bool {
    tokens_of(item, tokens).windows(4).any(|four| four.iter().map(|token| token.text).eq(["#", "[", "test", "]"]))
}

pub fn tokens_of<'t, 'a>(item: &Item, tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let at = |byte| tokens.partition_point(|token| token.span.start < byte);
    &tokens[at(item.span.start)..at(item.span.end)]
}

/// For `mod name;` in the file `file`: the path of the module's file, without `.rs`.
pub fn module_file(member: &Member, tokens: &[Token], file: &str) -> Option<String> {
    let item = &member.item;
    if item.word(tokens, 0) != "mod" || item.word(tokens, 2) != ";" {
        return None;
    }
    if let Some(path) = item.attribute("path=").and_then(|attribute| attribute.split('"').nth(1)) {
        return Some(format!("{}{}", folder_of(file), path.trim_start_matches("./").trim_end_matches(".rs")));
    }
    let owns_its_folder = ["lib.rs", "main.rs", "mod.rs"].contains(&&file[folder_of(file).len()..]);
    let folder = if owns_its_folder { folder_of(file).into() } else { format!("{}/", file.trim_end_matches(".rs")) };
    Some(format!("{folder}{}{}", member.path.replace("::", "/"), item.word(tokens, 1)))
}

/// The files of the test modules that the file `name` declares, or that it is. They have no `.rs`.
pub fn test_modules(name: &str, text: &str) -> Vec<String> {
    let (Some(own), Ok(tokens)) = (name.strip_suffix(".rs"), lex(text)) else { return Vec::new() };
    let is_all_tests = tokens.iter().map(|token| token.text).take(8).eq(["#", "!", "[", "cfg", "(", "test", ")", "]"]);
    let declared = test_code(&tokens).into_iter().filter_map(|member| module_file(&member, &tokens, name));
    declared.chain(is_all_tests.then(|| own.into())).collect()
}

/// What follows `pub fn`, `pub struct` and the like, and `macro_rules!`.
pub fn public_names(text: &str) -> Vec<String> {
    const KINDS: [&str; 8] = ["fn", "struct", "enum", "trait", "type", "const", "static", "mod"];
    let tokens = lex(text).unwrap_or_default();
    let names = tokens.windows(3).filter(|three| {
        let [first, second] = [three[0].text, three[1].text];
        let declares =
            ["pub", "const"].contains(&first) && KINDS.contains(&second) || [first, second] == ["macro_rules", "!"];
        declares && three[2].kind == Kind::Word && three[2].text != "fn"
    });
    names.map(|three| three[2].text.to_owned()).collect()
}
