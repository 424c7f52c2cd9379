//! Lays a student's code and the instructor's tests out as one crate.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::laid::{Author, Laid};
use super::outline::{Member, function_name, holds_a_test, imports, is_test_function, members, module_file, test_code};
use crate::language::rust::finding::edited;
use crate::language::rust::items::{Item, items};
use crate::language::rust::tokens::{Kind, Token, blanked, lex};
use crate::model::interface::Source;
use crate::model::project::{Layer, Project};

/// A test fails through these, so it must get the standard library's, whatever a student's crate exports.
const ASSERTIONS: [&str; 6] = ["assert", "assert_eq", "assert_ne", "matches", "panic", "unreachable"];

/// Files by their paths from the crate's root.
pub type Tree = BTreeMap<String, Laid>;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Stage {
    Open,
    Hidden,
}

pub struct Layout<'a> {
    project: &'a Project,
    pub stage: Stage,
    own: BTreeMap<&'a str, Arc<Source>>,
    /// The instructor's files at this stage.
    pub given: BTreeMap<&'a str, Arc<Source>>,
    /// The name of a test that goes wherever the instructor's do. A student cannot know it, and so cannot pass
    /// tests of their own off as those.
    pub mark: String,
}

impl<'a> Layout<'a> {
    pub fn new(project: &'a Project, own: &'a Layer, stage: Stage) -> Self {
        let shared = |(name, file): (&'a String, &Source)| (name.as_str(), Arc::new(file.clone()));
        // Students know the instructor's files by their places in the crate.
        let renamed = |(name, file): (&'a String, &Source)| (name.as_str(), Arc::new(Source::new(name, &file.text)));
        let hidden = project.hidden.iter().filter(|_| stage == Stage::Hidden);
        let mut digest = blake3::Hasher::new();
        own.values().for_each(|file| _ = digest.update(file.text.as_bytes()));
        Self {
            project,
            stage,
            own: own.iter().map(shared).collect(),
            given: project.open.iter().chain(hidden).map(renamed).collect(),
            mark: format!("gauntlet_{}", &digest.finalize().to_hex()[..24]),
        }
    }

    /// The crate without any tests. Every byte of it is where its author put it.
    pub fn library(&self) -> Tree {
        let is_fixed = |name: &str| !self.project.is_editable(name) && !self.project.is_test_file(name);
        let given = self.given.iter().filter(|(name, _)| is_fixed(name)).map(|file| (file, Author::Instructor));
        let files = given.chain(self.own.iter().map(|file| (file, Author::Student)));
        files
            .map(|((name, file), author)| ((*name).into(), Laid::whole(&without_tests(name, file), author, file)))
            .collect()
    }

    /// The crate with the instructor's tests, in the student's files too.
    pub fn with_tests(&self) -> Tree {
        let mut tree = Tree::new();
        for (name, given) in &self.given {
            let laid = match self.own.get(name) {
                Some(own) => self.graft(name, given, own, Author::Student),
                None if !name.ends_with(".rs") => Laid::whole(&given.text, Author::Instructor, given),
                None if self.project.is_test_file(name) => {
                    Laid::whole(&self.qualified(&given.text), Author::Instructor, given)
                }
                None => self.graft(name, given, given, Author::Instructor),
            };
            tree.insert((*name).into(), laid);
        }
        for (name, own) in self.own.iter().filter(|(name, _)| !self.given.contains_key(*name)) {
            tree.insert((*name).into(), Laid::whole(&without_tests(name, own), Author::Student, own));
        }
        tree
    }

    /// `host` without its own tests, and with those of `donor` in the same modules.
    fn graft(&self, name: &str, donor: &Arc<Source>, host: &Arc<Source>, author: Author) -> Laid {
        let donated = tokens(name, &donor.text);
        let is_here =
            |module: String| [".rs", "/mod.rs"].iter().any(|end| self.given.contains_key(&*format!("{module}{end}")));
        let mut tests = test_code(&donated);
        tests.retain(|member| module_file(member, &donated, name).is_none_or(is_here));
        let text =
            without_tests_or(name, host, &Vec::from_iter(tests.iter().map(|test| declared_name(&test.item, &donated))));

        let tokens = tokens(name, &text);
        let own = members(&tokens, &|_| true);
        // A macro must come before its users. All else goes last, where it moves no line of the student's.
        let place_of = |test: &Member| {
            let first = own.iter().find(|member| member.path == test.path && member.item.word(&tokens, 0) != "#");
            let is_macro = test.item.attribute("macro_use").is_some() || test.item.word(&donated, 0) == "macro_rules";
            match first {
                Some(first) if is_macro => Some((front_of(first, &tokens), false)),
                _ if test.path.is_empty() => Some((text.len(), true)),
                _ => Some((first?.scope.end, true)),
            }
        };
        let mut tests: Vec<_> = tests.iter().filter_map(|test| Some((place_of(test)?, &test.item.span))).collect();
        tests.sort_by_key(|(place, _)| *place);

        let (mut laid, mut done) = (Laid::default(), 0);
        for tests in tests.chunk_by(|one, other| one.0 == other.0) {
            let ((place, is_last), first) = tests[0];
            laid.push(&text[done..place], author, host, done);
            if is_last {
                let imports = if place == text.len() { self.dropped_imports(name, &tokens) } else { String::new() };
                laid.push(
                    &format!("#[test] fn {}() {{}} {imports}", self.mark),
                    Author::Instructor,
                    donor,
                    first.start,
                );
            }
            for (_, span) in tests {
                laid.push(&self.qualified(&donor.text[(*span).clone()]), Author::Instructor, donor, span.start);
            }
            done = place;
        }
        laid.push(&text[done..], author, host, done);
        laid
    }

    /// What the starter imports from `std` and the student no longer names. Tests may count on it, by `use super::*`.
    fn dropped_imports(&self, name: &str, own: &[Token]) -> String {
        let starter = tokens(name, self.project.open.get(name).map_or("", |starter| &starter.text));
        let mut uses = members(&starter, &|_| false);
        uses.retain(|Member { item, .. }| item.word(&starter, 0) == "use" && item.attributes.is_empty());
        let all = uses.iter().flat_map(|member| imports(&member.item, &starter));
        let is_dropped = |last: &str| !["*", "self"].contains(&last) && own.iter().all(|token| token.text != last);
        all.filter(|(path, last)| path.starts_with("std::") && is_dropped(last))
            .map(|(path, _)| format!("use {path};"))
            .collect()
    }

    /// For a crate's root. It gives the standard library a name that no code of the student's can take.
    pub fn standard_library(&self) -> String {
        format!("extern crate std as {};", self.mark)
    }

    /// The code with that name before each assertion.
    pub fn qualified(&self, code: &str) -> String {
        let tokens = lex(code).unwrap_or_default();
        let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
        let is_theirs =
            |name: &str| self.project.public_names.contains(name) || code.contains(&format!("macro_rules! {name} "));
        let is_assertion = |at: &usize| {
            let is_call =
                text(at + 1) == "!" && tokens.get(at + 2).is_some_and(|next| matches!(next.kind, Kind::Open(_)));
            let is_bare =
                text(at.wrapping_sub(1)) != "$" && [1, 2].map(|back| text(at.wrapping_sub(back))) != [":", ":"];
            ASSERTIONS.contains(&text(*at)) && is_call && is_bare && !is_theirs(text(*at))
        };
        let prefix = format!(" ::{}::", self.mark);
        let starts = (0..tokens.len()).filter(is_assertion).map(|at| tokens[at].span.start);
        edited(code, &starts.map(|start| (start..start, prefix.clone())).collect::<Vec<_>>())
    }
}

fn tokens<'t>(name: &str, text: &'t str) -> Vec<Token<'t>> {
    if name.ends_with(".rs") { lex(text).unwrap_or_default() } else { Vec::new() }
}

/// Where the first item of a member's module starts, even if that is a module whose own members are listed.
fn front_of(member: &Member, tokens: &[Token]) -> usize {
    let at = |byte: usize| tokens.partition_point(|token| token.span.start < byte);
    let all = items(tokens, at(member.scope.start)..at(member.scope.end));
    all.iter().find(|item| item.word(tokens, 0) != "#").map_or(member.item.span.start, |item| item.span.start)
}

/// Of a function, a type, a constant or the like.
fn declared_name<'t>(item: &Item, tokens: &[Token<'t>]) -> &'t str {
    match item.word(tokens, 0) {
        "use" => imports(item, tokens).pop().map_or("", |(_, last)| last),
        "macro_rules" => item.word(tokens, 2),
        _ => function_name(item, tokens).unwrap_or(item.word(tokens, 1)),
    }
}

/// Spaces stand where the tests were.
pub fn without_tests(name: &str, file: &Source) -> String {
    without_tests_or(name, file, &[])
}

/// A `#[cfg(test)]` item that the rest of the file names stays, unless one of the instructor's `replaces` it.
fn without_tests_or(name: &str, file: &Source, replaces: &[&str]) -> String {
    let tokens = tokens(name, &file.text);
    let mut tests = test_code(&tokens);
    let spans: Vec<_> = tests.iter().map(|member| member.item.span.clone()).collect();
    let is_outside =
        |token: &&Token| token.kind == Kind::Word && !spans.iter().any(|span| span.contains(&token.span.start));
    let named: BTreeSet<_> = tokens.iter().filter(is_outside).map(|token| token.text).collect();
    tests.retain(|Member { item, .. }| {
        let own = declared_name(item, &tokens);
        let is_a_helper = !["mod", "impl"].contains(&item.word(&tokens, 0))
            && !is_test_function(item)
            && !holds_a_test(item, &tokens);
        !(is_a_helper && named.contains("cfg") && named.contains(own) && !replaces.contains(&own))
    });
    // Our lexer skips such a first line, but rustc reads some as code.
    let has_shebang = name.ends_with(".rs") && file.text.starts_with("#!/");
    let shebang = has_shebang.then(|| 0..file.text.find('\n').unwrap_or(file.text.len()));
    let tests = tests.into_iter().map(|member| member.after..member.item.span.end);
    blanked(&file.text, &tests.chain(shebang).collect::<Vec<_>>())
}
