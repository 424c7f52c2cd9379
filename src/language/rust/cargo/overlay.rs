//! What hidden files change in the open tests. Those that they change run again, as hidden tests.

use super::outline::{Member, function_name, is_test_function, members, test_code, tokens_of};
use crate::language::rust::tokens::lex;
use crate::model::project::{Project, folder_of};

#[derive(Default)]
pub struct Changes<'a> {
    /// Files with other data, constants, helpers or calls of macros, which any test may use.
    pub files: Vec<&'a str>,
    /// The names of test functions that are written otherwise.
    pub tests: Vec<&'a str>,
}

/// An item's module and first words, and all its tokens.
#[derive(PartialEq)]
struct Definition<'a> {
    name: (String, [&'a str; 2]),
    tokens: Vec<&'a str>,
    is_test: bool,
}

pub fn changes(project: &Project) -> Changes<'_> {
    let mut changes = Changes::default();
    for (name, hidden) in &project.hidden {
        let affects_all = match project.open.get(name) {
            Some(open) if name.ends_with(".rs") => {
                let [open, hidden] = [open, hidden].map(|file| definitions(&file.text, project.is_editable(name)));
                let is_redefined =
                    |item: &&Definition| !hidden.contains(item) && hidden.iter().any(|other| other.name == item.name);
                let (tests, rest): (Vec<_>, Vec<_>) = open.iter().filter(is_redefined).partition(|item| item.is_test);
                changes.tests.extend(tests.iter().map(|test| test.name.1[1]));
                !rest.is_empty()
            }
            Some(open) => open.text != hidden.text,
            // A test may read all of a folder of data.
            None => {
                let folder = folder_of(name);
                let is_data = |other: &String| folder_of(other) == folder && !other.ends_with(".rs");
                is_data(name) && !["", "tests/", "src/"].contains(&folder) && project.open.keys().any(is_data)
            }
        };
        changes.files.extend(affects_all.then_some(name.as_str()));
    }
    changes
}

/// Of an editable file, only those in its tests.
fn definitions(text: &str, is_editable: bool) -> Vec<Definition<'_>> {
    let tokens = lex(text).unwrap_or_default();
    let tests: Vec<_> = test_code(&tokens).into_iter().map(|member| member.item.span).collect();
    let counts = |Member { item, .. }: &Member| {
        item.word(&tokens, 0) != "use" && (!is_editable || tests.iter().any(|span| span.contains(&item.span.start)))
    };
    let definition = |Member { item, path, .. }: Member| {
        let words = function_name(&item, &tokens).map_or([0, 1].map(|at| item.word(&tokens, at)), |name| ["fn", name]);
        let mut texts: Vec<_> = tokens_of(&item, &tokens).iter().map(|token| token.text).collect();
        if let Some(at) = texts.windows(4).position(|four| four == ["#", "[", "ignore", "]"]) {
            texts.drain(at..at + 4);
        }
        Definition { name: (path, words), tokens: texts, is_test: is_test_function(&item) }
    };
    members(&tokens, &|_| true).into_iter().filter(counts).map(definition).collect()
}
