//! Keeps a student's code safe Rust. It shares a process with the assertions that judge it.

use super::tree::without_tests;
use crate::language::rust::finding::Finding;
use crate::language::rust::tokens::lex;
use crate::model::diagnostic::Diagnostic;
use crate::model::project::Layer;

/// Before the 2024 edition, the attributes need no `unsafe`. No macro can make one of these words out of others.
const UNSAFE_WORDS: [&str; 5] = ["unsafe", "no_mangle", "export_name", "link_section", "global_asm"];

/// Each use of what is unsafe, in a macro or in a file that may be included as code too.
pub fn unsafe_uses(own: &Layer) -> Vec<Finding<'_>> {
    let texts: Vec<_> =
        own.iter().map(|(name, file)| (name.ends_with(".rs"), file, without_tests(name, file))).collect();
    let all_is_code = texts.iter().any(|(is_rust, _, text)| *is_rust && may_include(text));
    let mut findings = Vec::new();
    for (_, file, text) in texts.iter().filter(|(is_rust, ..)| *is_rust || all_is_code) {
        let Some(word) = UNSAFE_WORDS.iter().find(|word| text.contains(*word)) else { continue };
        let spans = match lex(&text.replacen("#!/", "  /", 1)) {
            Ok(mut tokens) => {
                tokens.retain(|token| UNSAFE_WORDS.contains(&token.text.trim_start_matches("r#")));
                tokens.into_iter().map(|token| token.span).collect()
            }
            Err(_) => Vec::from_iter(text.find(word).map(|start| start..start + word.len())),
        };
        findings.extend(spans.into_iter().map(|span| {
            let message = format!("this problem forbids `{}`", &text[span.clone()]);
            Finding::new(file, Diagnostic::new(message, Some(span), "solve it in safe Rust"))
        }));
    }
    findings
}

/// Whether it could make a file of any name into code, by `include!` or `#[path = "…"]`.
fn may_include(code: &str) -> bool {
    let Ok(tokens) = lex(code) else { return true };
    let words: Vec<_> = tokens.iter().map(|token| token.text.trim_start_matches("r#")).collect();
    let is_attribute = |three: &[&str]| ["[", ","].contains(&three[0]) && three[1..] == ["path", "="];
    words.contains(&"include")
        || words.windows(3).any(is_attribute)
        || words.contains(&"macro_rules") && words.contains(&"path")
}
