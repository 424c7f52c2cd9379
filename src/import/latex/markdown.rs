//! Pieces of Markdown.

/// Joins as TeX does: a run of spaces is one, and none starts a line or ends a paragraph.
pub fn append(done: &mut String, piece: &str) {
    if piece.starts_with("\n\n") {
        done.truncate(done.strip_suffix("\\\n").unwrap_or(done).trim_end().len());
    } else if piece == "\\\n" && done.ends_with('\n') {
        return;
    }
    *done += if done.ends_with([' ', '\n']) { piece.trim_start_matches(' ') } else { piece };
}

pub fn block(markdown: &str) -> String {
    let markdown = markdown.trim_end_matches("\\\n").trim();
    if markdown.is_empty() { "\n\n".into() } else { format!("\n\n{markdown}\n\n") }
}

pub fn one_line(latex: &str) -> String {
    latex.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn display_maths(latex: &str) -> String {
    block(&format!("$${}$$", one_line(latex)))
}

/// More backticks than the code has in a row.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

pub fn code_span(code: &str) -> String {
    let (fence, padding) = (fence(code, 1), if code.contains('`') { " " } else { "" });
    if code.is_empty() { String::new() } else { format!("{fence}{padding}{code}{padding}{fence}") }
}

pub fn quote(text: &str) -> String {
    block(&text.trim().lines().map(|line| format!("> {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n"))
}

pub fn code_block(body: &str) -> String {
    // Options stand on the line of `\begin`.
    let has_options = body.starts_with(['[', '{']);
    let body = body
        .split_once('\n')
        .filter(|(first, _)| has_options || first.trim().is_empty())
        .map_or(body, |(_, rest)| rest);
    block(&fenced(body))
}

pub fn fenced(code: &str) -> String {
    let fence = fence(code, 3);
    if code.trim().is_empty() { String::new() } else { format!("{fence}\n{}\n{fence}", code.trim_end()) }
}
