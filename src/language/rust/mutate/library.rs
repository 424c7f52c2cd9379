//! The slips of a crate's code, which is more about methods and types than about arithmetic.

use super::Mutator;
use crate::language::rust::tokens::{end_of_scaffolding, inside, siblings};

/// Each may be written for the other.
const OPPOSITES: [(&str, &str); 11] = [
    ("min_by", "max_by"),
    ("min_by_key", "max_by_key"),
    ("is_some", "is_none"),
    ("is_ok", "is_err"),
    ("take", "skip"),
    ("take_while", "filter"),
    ("starts_with", "ends_with"),
    ("find", "rfind"),
    ("position", "rposition"),
    ("push_back", "push_front"),
    ("notify_all", "notify_one"),
];

impl Mutator<'_> {
    pub(super) fn visit_library(&mut self) {
        let mut index = 0;
        while index < self.tokens.len() {
            if let Some(next) = end_of_scaffolding(self.tokens, index) {
                index = next;
                continue;
            }
            match (self.text(index.wrapping_sub(1)), self.text(index), self.text(index + 1)) {
                (_, "fn", name) if name != "(" => self.hollow(index),
                (".", _, "(") => self.swap_method(index),
                ("if" | "while", "!", _) => self.add(self.tokens[index].span.clone(), "", "`!` is dropped".into()),
                _ => {}
            }
            index += 1;
        }
    }

    /// Shows whether any test needs the function at all.
    fn hollow(&mut self, index: usize) {
        let end = siblings(self.tokens, index..self.tokens.len()).find(|at| ["{", ";"].contains(&self.text(*at)));
        let Some(open) = end.filter(|at| self.text(*at) == "{" && !inside(self.tokens, *at).is_empty()) else { return };
        let header = || siblings(self.tokens, index..open).map(|at| self.text(at));
        let (body, change) = match header().skip_while(|word| *word != "-").collect::<Vec<_>>() {
            result if result.is_empty() => ("{}", "does nothing"),
            result if result.contains(&"Result") => ("{ Ok(Default::default()) }", "returns `Ok` of a default value"),
            _ => ("{ Default::default() }", "returns a default value"),
        };
        let (start, close) = (self.tokens[index].span.start, &self.tokens[inside(self.tokens, open).end]);
        let hollowed = format!("{}{body}", &self.source[start..self.tokens[open].span.start]);
        self.add(start..close.span.end, &hollowed, format!("`{}` {change}", self.text(index + 1)));
    }

    fn swap_method(&mut self, index: usize) {
        let token = &self.tokens[index];
        let mut pairs = OPPOSITES.into_iter().flat_map(|(one, other)| [(one, other), (other, one)]);
        if let Some((_, other)) = pairs.find(|(method, _)| *method == token.text) {
            self.replace(token.span.clone(), other);
        }
    }
}
