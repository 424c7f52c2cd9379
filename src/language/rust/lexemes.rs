//! A solution's tokens as a search for copies sees them: without what is easy to change and changes nothing.

use super::tokens::{Kind, end_of_scaffolding, lex, siblings};
use crate::model::interface::Lexeme;
use crate::model::names::is_identifier;

/// Types and traits that everybody calls by the same name.
const STANDARD: &str = "Vec String Option Some None Ok Err Box Rc RefCell HashMap HashSet BTreeMap BTreeSet VecDeque BinaryHeap \
    Reverse bool char f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize";

pub fn lexemes(source: &str) -> Vec<Lexeme<'_>> {
    // A file with an unclosed bracket can still be a copy.
    let Ok(tokens) = lex(source) else { return crate::language::words::lexemes(source, false) };
    let line_ends: Vec<_> = source.match_indices('\n').map(|(offset, _)| offset).collect();
    let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let (mut lexemes, mut index) = (Vec::new(), 0);
    while let Some(token) = tokens.get(index) {
        if let Some(end) = end_of_scaffolding(&tokens, index) {
            index = end;
            continue;
        }
        let (before, after) = (text(index.wrapping_sub(1)), text(index + 1));
        let is_annotation = token.text == ":"
            && (text(index.wrapping_sub(2)) == "let"
                || text(index.wrapping_sub(3)) == "let" && text(index - 2) == "mut");
        if is_annotation
            && let Some(value) = siblings(&tokens, index..tokens.len()).find(|at| ["=", ";"].contains(&text(*at)))
        {
            index = value;
            continue;
        }
        index += 1;
        // Formatters add and drop these.
        if token.text == "pub" || token.text == "," && [")", "]", "}"].contains(&after) {
            continue;
        }
        let is_given = before == "." && ["(", ":"].contains(&after) && text(index.wrapping_sub(3)) != "."
            || after == "!" && text(index + 1) != "=";
        let is_name = token.kind == Kind::Word
            && is_identifier(token.text)
            && !is_given
            && !STANDARD.split(' ').any(|word| word == token.text);
        let text = if token.text.starts_with('"') { "\"\"" } else { token.text };
        lexemes.push(Lexeme { text, is_name, line: line_ends.partition_point(|end| *end < token.span.start) + 1 });
    }
    lexemes
}
