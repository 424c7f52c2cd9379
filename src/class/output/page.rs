//! What the HTML files share. Each is self-contained, and runs no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::model::verdict::Verdict;
use crate::render::style;

/// Tells our own pages from whatever else lies in their folder.
pub const SIGNATURE: &str = r#"<meta name="generator" content="Gauntlet">"#;

pub fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                (PreEscaped(SIGNATURE))
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { h1 { (title) } (body) } }
        }
    };
    page.into_string()
}

pub fn verdict(verdict: Verdict) -> Markup {
    let class = match verdict {
        Verdict::Accepted => "good",
        Verdict::JudgeError => "warning",
        _ => "bad",
    };
    html! { span class=(class) { (verdict.label()) } }
}

/// Source with line numbers. Lines count from 1.
pub fn code(source: &str, is_marked: impl Fn(usize) -> bool) -> Markup {
    html! { pre.code { @for (index, line) in style::block(source).lines().enumerate() { span.marked[is_marked(index + 1)] { (line) "\n" } } } }
}
