//! Keeps a student's code safe Rust. It shares a process with the assertions that judge it.

use super::tree::without_tests;
use crate::language::rust::finding::Finding;
use crate::language::rust::tokens::{Token, lex};
use crate::model::diagnostic::Diagnostic;
use crate::model::project::Layer;

/// Before the 2024 edition, the attributes need no `unsafe`. No macro can make one of these words out of others.
const UNSAFE_WORDS: [&str; 5] = ["unsafe", "no_mangle", "export_name", "link_section", "global_asm"];

/// Of files that compile: each use of what is unsafe, in a macro or in a file that is included as code too.
pub fn unsafe_uses(own: &Layer) -> Vec<Finding<'_>> {
    let texts: Vec<_> =
        own.iter().map(|(name, file)| (name.ends_with(".rs"), file, without_tests(name, file))).collect();
    let is_named = |token: &Token, words: &[&str]| words.contains(&token.text.trim_start_matches("r#"));
    let includes = |text: &str| lex(text).unwrap_or_default().iter().any(|token| is_named(token, &["include", "path"]));
    let may_include = texts.iter().any(|(is_rust, _, text)| *is_rust && includes(text));
    let mut findings = Vec::new();
    for (_, file, text) in texts.iter().filter(|(is_rust, ..)| *is_rust || may_include) {
        let Some(word) = UNSAFE_WORDS.iter().find(|word| text.contains(*word)) else { continue };
        let spans = match lex(&text.replacen("#!/", "  /", 1)) {
            Ok(tokens) => Vec::from_iter(
                tokens.iter().filter(|token| is_named(token, &UNSAFE_WORDS)).map(|token| token.span.clone()),
            ),
            Err(_) => Vec::from_iter(text.find(word).map(|start| start..start + word.len())),
        };
        findings.extend(spans.into_iter().map(|span| {
            let message = format!("this problem forbids `{}`", &text[span.clone()]);
            Finding::new(file, Diagnostic::new(message, Some(span), "solve it in safe Rust"))
        }));
    }
    findings
}
