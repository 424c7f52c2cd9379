//! Lays a student's code and the instructor's tests out as one crate.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::laid::{Author, Laid};
use super::outline::{members, module_file, test_code};
use crate::language::rust::finding::edited;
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

    /// `host` without its own tests, and with those of `donor` at the end of the same modules.
    fn graft(&self, name: &str, donor: &Arc<Source>, host: &Arc<Source>, author: Author) -> Laid {
        let text = without_tests(name, host);
        let (tokens, donated) = (tokens(name, &text), tokens(name, &donor.text));
        let modules = members(&tokens, &|_| true);
        let end_of = |path: &str| match path {
            "" => Some(text.len()),
            _ => modules.iter().find(|member| member.path == path).map(|member| member.scope.end),
        };
        let is_here =
            |module: String| [".rs", "/mod.rs"].iter().any(|end| self.given.contains_key(&*format!("{module}{end}")));
        let mut tests: Vec<_> = test_code(&donated)
            .into_iter()
            .filter(|member| module_file(member, &donated, name).is_none_or(is_here))
            .filter_map(|member| Some((end_of(&member.path)?, member.item.span)))
            .collect();
        tests.sort_by_key(|(place, _)| *place);

        let (mut laid, mut done) = (Laid::default(), 0);
        for tests in tests.chunk_by(|one, other| one.0 == other.0) {
            let (place, first) = &tests[0];
            laid.push(&text[done..*place], author, host, done);
            laid.push(&format!("#[test] fn {}() {{}}", self.mark), Author::Instructor, donor, first.start);
            for (_, span) in tests {
                laid.push(&self.qualified(&donor.text[span.clone()]), Author::Instructor, donor, span.start);
            }
            done = *place;
        }
        laid.push(&text[done..], author, host, done);
        laid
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

/// Spaces stand where the tests were.
pub fn without_tests(name: &str, file: &Source) -> String {
    let tests = test_code(&tokens(name, &file.text)).into_iter().map(|member| member.after..member.item.span.end);
    // Our lexer skips such a first line, but rustc reads some as code.
    let shebang = (name.ends_with(".rs") && file.text.starts_with("#!/"))
        .then(|| 0..file.text.find('\n').unwrap_or(file.text.len()));
    blanked(&file.text, &tests.chain(shebang).collect::<Vec<_>>())
}
