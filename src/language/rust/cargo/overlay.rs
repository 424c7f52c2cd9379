//! Whether a hidden file changes what open tests do. They then run again with it, as hidden tests.

use super::outline::{Member, is_test_function, members, test_code, tokens_of};
use crate::language::rust::tokens::lex;
use crate::model::project::{Project, folder_of};

/// The hidden files that do more than add tests.
pub fn changing_files(project: &Project) -> Vec<&str> {
    let changes = |name: &str, text: &str| match project.open.get(name) {
        Some(open) if name.ends_with(".rs") => redefines(&open.text, text, project.is_editable(name)),
        Some(open) => open.text != text,
        // A test may read all of a folder of data.
        None => {
            let folder = folder_of(name);
            let is_data = |other: &str| folder_of(other) == folder && !other.ends_with(".rs");
            is_data(name) && !["", "tests/", "src/"].contains(&folder) && project.open.keys().any(|open| is_data(open))
        }
    };
    project.hidden.iter().filter(|(name, file)| changes(name, &file.text)).map(|(name, _)| name.as_str()).collect()
}

/// Whether a constant, a helper or a macro's call is in both, but differs. Of an editable file, only tests count.
fn redefines(open: &str, hidden: &str, is_editable: bool) -> bool {
    let [open, hidden] = [open, hidden].map(|text| {
        let tokens = lex(text).unwrap_or_default();
        let tests: Vec<_> = test_code(&tokens).into_iter().map(|member| member.item.span).collect();
        let mut all = members(&tokens, &|_| true);
        all.retain(|member| !is_test_function(&member.item) && member.item.word(&tokens, 0) != "use");
        all.retain(|member| !is_editable || tests.iter().any(|span| span.contains(&member.item.span.start)));
        let definition = |member: &Member| {
            let name = (member.path.clone(), [0, 1].map(|at| member.item.word(&tokens, at)));
            (name, Vec::from_iter(tokens_of(&member.item, &tokens).iter().map(|token| token.text)))
        };
        Vec::from_iter(all.iter().map(definition))
    });
    open.iter().any(|item| !hidden.contains(item) && hidden.iter().any(|(name, _)| *name == item.0))
}
