//! Partial credit: takes out of a crate the instructor's items that do not compile with the student's code.
//!
//! Whatever names such an item goes with it. Else the name could come to mean something else, such as the standard
//! library's `Vec` in place of the student's, and a test would pass that should not.

use std::collections::BTreeSet;
use std::ops::Range;

use super::laid::Laid;
use super::outline::{Member, function_name, is_test_function, members, tokens_of};
use super::tree::Tree;
use crate::language::rust::diagnostics::Message;
use crate::language::rust::tokens::{Kind, Token, blanked, inside, lex, siblings};

const MAX_ERRORS_SHOWN: usize = 3;
/// A student's item with the name of the instructor's would take its place.
const DEFINED_TWICE: &str = "E0428";
/// The student has come to need, outside tests, what the tests import.
const IMPORTED_TWICE: &str = "E0252";

/// What a course may have students write, and a test could get without importing it.
#[rustfmt::skip]
const PRELUDE: [&str; 16] = [
    "Box", "Option", "Result", "String", "Vec", "Iterator", "IntoIterator", "Default", "From", "Into", "Clone",
    "ToString", "drop", "vec", "format", "size_of",
];

/// What one error cost.
#[derive(Debug, Clone)]
pub struct Loss {
    pub error: String,
    /// The paths of the tests within their files. For a macro's tests, every word of its call.
    pub tests: Vec<String>,
    pub kind: Removed,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Removed {
    /// An import, or a helper that is offered to other code, whose users then have errors of their own.
    Offer,
    Function,
    /// It may have been there only to be compiled, as a check.
    Other,
}

/// The first few errors.
pub fn summary<'a>(losses: impl Iterator<Item = &'a Loss>) -> String {
    let mut errors: Vec<_> = losses.map(|loss| loss.error.as_str()).collect();
    errors.dedup();
    errors.truncate(MAX_ERRORS_SHOWN);
    errors.join("\n")
}

/// `None` if some error cannot be mended so. `public_names` are those that a `*` may import.
pub fn cut(tree: &mut Tree, root: &str, errors: &[Message], public_names: &BTreeSet<String>) -> Option<Vec<Loss>> {
    let mut losses = Vec::new();
    let mut cuts = Vec::new();
    for error in errors {
        let (name, file, byte) = place_of(error, tree).filter(|_| !error.has_code(DEFINED_TWICE))?;
        let tokens = lex(&file.text).ok()?;
        let all = members(&tokens, &|_| true);
        let broken =
            all.iter().find(|member| member.item.span.contains(&byte) && file.is_instructors(&member.item.span))?;
        let mut cutter =
            Cutter { file, tokens: &tokens, all: &all, public_names, spans: Vec::new(), tests: Vec::new() };
        let is_shared = broken.item.is_public || name.starts_with("tests/") && name != root;
        let kind = match cutter.remove(broken, byte)? {
            _ if is_shared && broken.item.word(&tokens, 1) != "_" => Removed::Offer,
            kind => kind,
        };
        if error.has_code(IMPORTED_TWICE) {
            cutter.spans.truncate(1);
            cutter.tests.clear();
        }
        losses.push(Loss { error: describe(error, tree), tests: cutter.tests, kind });
        cuts.push((name.to_owned(), cutter.spans));
    }
    for (name, spans) in cuts {
        let file = tree.get_mut(&name)?;
        file.text = blanked(&file.text, &spans);
    }
    Some(losses)
}

/// Where the error is, or the outermost call of the macro that it is in.
fn place_of<'t>(error: &Message, tree: &'t Tree) -> Option<(&'t str, &'t Laid, usize)> {
    error
        .places()
        .into_iter()
        .rev()
        .find_map(|(name, byte)| tree.get_key_value(&tidy(name)).map(|(name, file)| (name.as_str(), file, byte)))
}

/// `tests/../src/lib.rs` as `src/lib.rs`.
pub fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| *part != ".") {
        if part == ".." { _ = parts.pop() } else { parts.push(part) }
    }
    parts.join("/")
}

pub fn describe(error: &Message, tree: &Tree) -> String {
    let origin = place_of(error, tree).and_then(|(_, file, byte)| file.origin_at(byte));
    let place = origin.map(|origin| format!("\nat {}:{}: {}", origin.source.path, origin.line, origin.code()));
    format!("{}{}", error.headline(), place.unwrap_or_default())
}

struct Cutter<'a> {
    file: &'a Laid,
    tokens: &'a [Token<'a>],
    all: &'a [Member],
    public_names: &'a BTreeSet<String>,
    spans: Vec<Range<usize>>,
    tests: Vec<String>,
}

impl<'a> Cutter<'a> {
    /// Removes the member, or of an import the part at `byte`, and then all that names it.
    fn remove(&mut self, member: &'a Member, byte: usize) -> Option<Removed> {
        let (item, tokens) = (&member.item, self.tokens);
        let mut span = member.after..item.span.end;
        let (kind, names) = match item.word(tokens, 0) {
            "use" => {
                let part = self.imported_part(member, byte);
                if part.start > item.parts[0] {
                    span = tokens[part.start].span.start..tokens[part.end - 1].span.end;
                }
                (Removed::Offer, self.imported_names(part))
            }
            "mod" => (Removed::Offer, vec![item.word(tokens, 1)]),
            _ if let Some(name) = function_name(item, tokens) => {
                self.tests.extend(is_test_function(item).then(|| format!("{}{name}", member.path)));
                (Removed::Function, if is_test_function(item) { Vec::new() } else { vec![name] })
            }
            // Its tests would go on without what it checks, and no error would show that.
            "impl" if item.parts.iter().any(|part| tokens[*part].text == "Drop") => return None,
            "impl" => (Removed::Other, Vec::new()),
            "macro_rules" => (Removed::Other, vec![item.word(tokens, 2)]),
            _ if item.word(tokens, 1) == "!" => {
                let words = tokens_of(item, tokens).iter().filter(|token| token.kind == Kind::Word);
                self.tests.extend(words.map(|word| format!("{}{}", member.path, word.text)));
                (Removed::Other, Vec::new())
            }
            _ => (Removed::Other, vec![item.word(tokens, 1)]),
        };
        self.spans.push(span);
        for other in self.all.iter().filter(|other| member.scope.contains(&other.item.span.start)) {
            let is_left = |byte: &usize| !self.spans.iter().any(|span| span.contains(byte));
            if let Some(byte) = self.mention(other, &names).filter(is_left)
                && self.file.is_instructors(&other.item.span)
            {
                self.remove(other, byte)?;
            }
        }
        Some(kind)
    }

    /// The tokens of the innermost `a::b,` in braces that holds `byte`, or else of the whole import.
    fn imported_part(&self, member: &Member, byte: usize) -> Range<usize> {
        let parts = &member.item.parts;
        let mut part = parts[0]..inside(self.tokens, parts[parts.len() - 1]).end + 1;
        let holds = |open: &usize| {
            let inner = inside(self.tokens, *open);
            !inner.is_empty()
                && (self.tokens[inner.start].span.start..self.tokens[inner.end].span.start).contains(&byte)
        };
        while let Some(open) = siblings(self.tokens, part.clone()).find(holds) {
            part = inside(self.tokens, open);
            for comma in siblings(self.tokens, part.clone()).filter(|at| self.tokens[*at].text == ",") {
                if self.tokens[comma].span.start < byte {
                    part.start = comma + 1;
                } else {
                    part.end = part.end.min(comma + 1);
                }
            }
        }
        part
    }

    fn imported_names(&self, part: Range<usize>) -> Vec<&'a str> {
        let ends = |at: &usize| self.tokens.get(at + 1).is_some_and(|next| [",", "}", ";"].contains(&next.text));
        let mut names: Vec<_> = part.filter(ends).map(|at| self.tokens[at].text).collect();
        if names.iter().any(|name| ["*", "self"].contains(name)) {
            names.extend(PRELUDE.iter().filter(|name| self.public_names.contains(**name)));
        }
        names
    }

    /// Where the member first uses one of the names, other than as a variable, a field, a method or the end of another's path.
    fn mention(&self, member: &Member, names: &[&str]) -> Option<usize> {
        let tokens = tokens_of(&member.item, self.tokens);
        let text = |at: usize, back: usize| tokens.get(at.wrapping_sub(back)).map_or("", |token| token.text);
        let is_bound =
            |at: usize| ["let", "for"].contains(&text(at, 1)) || [text(at, 2), text(at, 1)] == ["let", "mut"];
        let locals: Vec<_> = (0..tokens.len()).filter(|at| is_bound(*at)).map(|at| tokens[at].text).collect();
        let is_local = |name: &str| locals.contains(&name) && name.starts_with(char::is_lowercase);
        let is_used = |at: &usize| match [text(*at, 2), text(*at, 1)] {
            [":", ":"] => ["super", "crate", "self"].contains(&text(*at, 3)),
            [before, "."] => before == ".",
            [_, last] => last != "fn",
        };
        let named = (0..tokens.len()).filter(|at| tokens[*at].kind == Kind::Word && names.contains(&tokens[*at].text));
        named
            .filter(|at| !["_", "self"].contains(&tokens[*at].text) && !is_local(tokens[*at].text))
            .find(is_used)
            .map(|at| tokens[at].span.start)
    }
}
