//! Makes the slips that people make, one at a time, in a correct solution.
//!
//! It works on tokens and knows no types, so some mutants do not compile. The caller drops those.

mod library;
mod narrow;

use std::ops::Range;

use super::tokens::{Kind, Token, end_of_scaffolding, inside, lex, siblings};
use crate::model::diagnostic::line_of;
use crate::model::interface::Mutant;
use crate::model::signature::Function;

const MAX_MUTANTS: usize = 400;

/// Longer operators come first, and those with no slips are listed so that their parts are not misread.
#[rustfmt::skip]
const OPERATORS: &[(&str, &[&str])] = &[
    ("..=", &[".."]), ("<<=", &[]), (">>=", &[]), ("->", &[]), ("=>", &[]), ("<<", &[]), (">>", &[]), ("::", &[]),
    ("..", &["..="]), ("<=", &["<", ">="]), (">=", &[">", "<="]), ("==", &["!="]), ("!=", &["=="]),
    ("&&", &["||"]), ("||", &["&&"]), ("+=", &["-=", "="]), ("-=", &["+="]), ("*=", &["="]),
    ("<", &["<=", ">"]), (">", &[">=", "<"]), ("+", &["-"]), ("-", &["+"]), ("*", &["+"]),
];

const WORDS: [(&str, &str); 10] = [
    ("min", "max"),
    ("max", "min"),
    ("true", "false"),
    ("false", "true"),
    ("break", "continue"),
    ("continue", "break"),
    ("any", "all"),
    ("all", "any"),
    ("pop_front", "pop_back"),
    ("first", "last"),
];

/// Methods whose call can be forgotten.
const DROPPABLE: [&str; 10] =
    ["min", "max", "clamp", "abs", "rev", "sort", "sort_unstable", "dedup", "reverse", "rem_euclid"];

/// Calls whose arguments cannot change the answer.
const IRRELEVANT: [&str; 6] = ["with_capacity", "reserve", "assert", "assert_eq", "debug_assert", "debug_assert_eq"];

/// Keeps a value as a variable of half the width would.
const NARROW: &str = "
trait Narrow { fn narrow(self) -> Self; }
macro_rules! narrow { ($($wide:ty: $half:ty),*) => { $(impl Narrow for $wide { fn narrow(self) -> Self { self as $half as Self } })* } }
narrow!(i32: i16, i64: i32, i128: i64, u32: u16, u64: u32, u128: u64, f64: f32);
";

struct Mutator<'a> {
    source: &'a str,
    tokens: &'a [Token<'a>],
    /// In a whole program, `main` is part of the solution.
    is_program: bool,
    mutants: Vec<Mutant>,
}

/// `functions` are those that the grader calls. A whole program has none.
pub fn mutants(source: &str, functions: &[Function]) -> Vec<Mutant> {
    let tokens = lex(source).unwrap_or_default();
    let mut mutator = Mutator { source, tokens: &tokens, is_program: functions.is_empty(), mutants: Vec::new() };
    mutator.visit_all();
    thinned(mutator.mutants).chain(narrow::mutants(source, &tokens, functions)).collect()
}

/// Of one file of a crate. Its tests seldom have large numbers, so no type is narrowed.
pub fn crate_mutants(source: &str) -> Vec<Mutant> {
    let tokens = lex(source).unwrap_or_default();
    let mut mutator = Mutator { source, tokens: &tokens, is_program: false, mutants: Vec::new() };
    mutator.visit_all();
    mutator.mutants.retain(|mutant| !mutant.text.ends_with(NARROW));
    mutator.visit_library();
    mutator.mutants.sort_by_key(|mutant| (mutant.line, mutant.column));
    thinned(mutator.mutants).collect()
}

/// Evenly, so that the end of a long file gets its share.
fn thinned(mutants: Vec<Mutant>) -> impl Iterator<Item = Mutant> {
    let step = mutants.len().div_ceil(MAX_MUTANTS).max(1);
    mutants.into_iter().step_by(step)
}

impl Mutator<'_> {
    fn visit_all(&mut self) {
        let (mut index, mut generics) = (0, 0);
        while index < self.tokens.len() {
            index = self.skip_irrelevant(index).unwrap_or_else(|| self.visit(index, &mut generics));
        }
    }

    fn text(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn add(&mut self, span: Range<usize>, replacement: &str, change: String) {
        let (before, after) = (&self.source[..span.start], &self.source[span.end..]);
        let support = if replacement.contains("Narrow::") { NARROW } else { "" };
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + 1;
        self.mutants.push(Mutant {
            text: format!("{before}{replacement}{after}{support}"),
            line: line_of(self.source, span.start),
            column,
            change,
        });
    }

    fn replace(&mut self, span: Range<usize>, replacement: &str) {
        self.add(span.clone(), replacement, format!("`{}` becomes `{replacement}`", &self.source[span]));
    }

    /// Where the code goes on after an import, an attribute, a test, `main`, or a function's header.
    fn skip_irrelevant(&self, index: usize) -> Option<usize> {
        let next =
            |ends: &[&str]| siblings(self.tokens, index..self.tokens.len()).find(|at| ends.contains(&self.text(*at)));
        let past = |at: usize| inside(self.tokens, at).end + 1;
        match (self.text(index), self.text(index + 1)) {
            ("type", _) => next(&[";"]).map(past),
            ("fn" | "impl", name) if name != "main" || self.is_program => next(&["{", ";"]),
            (name, _) if IRRELEVANT.contains(&name) => next(&["("]).map(past),
            _ => end_of_scaffolding(self.tokens, index),
        }
    }

    /// Mutates at one token, and returns the next to look at.
    fn visit(&mut self, index: usize, generics: &mut usize) -> usize {
        let tokens = self.tokens;
        let (token, previous) = (&tokens[index], tokens.get(index.wrapping_sub(1)));
        let before = previous.map_or("", |previous| previous.text);
        match token.kind {
            Kind::Literal if before != "." || self.text(index.wrapping_sub(2)) == "." => self.literal(token),
            Kind::Word => self.word(index, before == "."),
            Kind::Punct if token.text == "<" && (before == ":" || is_type_name(before)) => *generics += 1,
            Kind::Punct if token.text == ">" && *generics > 0 => *generics -= 1,
            Kind::Punct => {
                let is_keyword = ["return", "in", "if", "while", "match", "else"].contains(&before);
                let follows_operand = previous
                    .is_some_and(|previous| matches!(previous.kind, Kind::Word | Kind::Literal | Kind::Close))
                    && !is_keyword;
                return index + self.operator(index, follows_operand);
            }
            _ => {}
        }
        index + 1
    }

    fn literal(&mut self, token: &Token) {
        let digits =
            token.text.find(|letter: char| !letter.is_ascii_digit() && letter != '_').unwrap_or(token.text.len());
        let (number, suffix) = token.text.split_at(digits);
        if let Ok(number) = number.replace('_', "").parse::<u128>()
            && (suffix.is_empty() || suffix.starts_with(['i', 'u']) || suffix == ".0")
        {
            for neighbour in [number.checked_add(1), number.checked_sub(1)].into_iter().flatten() {
                self.replace(token.span.clone(), &format!("{neighbour}{suffix}"));
            }
        }
    }

    fn word(&mut self, index: usize, is_method: bool) {
        let (token, is_called) = (&self.tokens[index], self.text(index + 1) == "(");
        let is_keyword = ["true", "false", "break", "continue"].contains(&token.text);
        if let Some((_, other)) = WORDS.iter().find(|(word, _)| *word == token.text && (is_called || is_keyword)) {
            self.replace(token.span.clone(), other);
        }
        if !is_called || !DROPPABLE.contains(&token.text) {
            return;
        }
        let end = self.tokens[inside(self.tokens, index + 1).end].span.end;
        if is_method {
            let span = self.tokens[index - 1].span.start..end;
            let call = self.source[span.clone()].split_whitespace().collect::<Vec<_>>().join(" ");
            // What is left of a statement such as `xs.sort();` would move `xs`.
            let is_statement = ["sort", "sort_unstable", "dedup", "reverse"].contains(&token.text);
            self.add(span, if is_statement { ".len()" } else { "" }, format!("`{call}` is dropped"));
        } else if ["min", "max"].contains(&token.text) {
            let path = (0..index)
                .rev()
                .step_by(3)
                .take_while(|at| *at >= 2 && self.text(*at) == ":" && self.text(at - 1) == ":")
                .count();
            let (start, arguments) = (self.tokens[index - 3 * path].span.start, &self.source[token.span.end..end]);
            for (kept, side) in ["first", "second"].into_iter().enumerate() {
                self.add(
                    start..end,
                    &format!("{arguments}.{kept}"),
                    format!("`{}` gives its {side} argument", token.text),
                );
            }
        }
    }

    /// Returns how many tokens the operator takes up.
    fn operator(&mut self, index: usize, follows_operand: bool) -> usize {
        let start = self.tokens[index].span.start;
        let rest = &self.source[start..];
        let (operator, slips) = OPERATORS
            .iter()
            .copied()
            .find(|(operator, _)| rest.starts_with(operator))
            .unwrap_or((self.tokens[index].text, &[]));
        if follows_operand || operator.starts_with("..") {
            slips.iter().for_each(|slip| self.replace(start..start + operator.len(), slip));
        }
        if follows_operand && ["=", "+=", "-=", "*="].contains(&operator) {
            self.narrow(index, operator);
        }
        operator.len().max(1)
    }

    /// Stores the result of an assignment in half the width.
    fn narrow(&mut self, index: usize, operator: &str) {
        let first = index + operator.len();
        let ends = |at: &usize| self.text(*at) == ";" || self.tokens[*at].kind == Kind::Close;
        let Some(end) = siblings(self.tokens, first..self.tokens.len()).find(ends).filter(|end| self.text(*end) == ";")
        else {
            return;
        };
        // A lone constant or a count is small in any width.
        if end - first == 1 && self.tokens[first].kind == Kind::Literal {
            return;
        }
        let (start, end) = (self.tokens[index].span.start, self.tokens[end].span.start);
        let value = &self.source[start + operator.len()..end];
        let target = self.source[..start].rsplit([';', '{', '}', '\n']).next().unwrap_or_default().trim();
        let replacement = match operator.trim_end_matches('=') {
            "" => format!("= crate::Narrow::narrow({value})"),
            combine => format!("= crate::Narrow::narrow({target} {combine} ({value}))"),
        };
        let name = target.trim_start_matches("let ").trim_start_matches("mut ").split(':').next().unwrap_or_default();
        self.add(start..end, &replacement, format!("`{name}` is kept in a type of half the width"));
    }
}

fn is_type_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutates_code_but_not_types_or_tests() {
        let source = "fn f(a: Vec<i32>) -> i64 { let b: Vec<i32> = a; (b[0] < -b.0).max(x) } #[test] fn t() { 1 + 1; }";
        let changes: Vec<_> = mutants(source, &[]).into_iter().map(|mutant| mutant.change).collect();
        assert_eq!(
            changes,
            [
                "`0` becomes `1`",
                "`<` becomes `<=`",
                "`<` becomes `>`",
                "`max` becomes `min`",
                "`.max(x)` is dropped",
                "every `i64` becomes `i32`"
            ]
        );
    }
}
