//! The labels of a list that is not counted 1, 2, 3.

use super::scanner::split;

/// `options` are such as `(a)`, or `label=\roman*.`. `None` is the usual number.
pub fn of_item(options: &str, number: usize) -> Option<String> {
    let counters = [("\\alph*", 'a'), ("\\Alph*", 'A'), ("\\roman*", 'i'), ("\\Roman*", 'I'), ("\\arabic*", '1')];
    let options = split(options, ",");
    if let Some((_, form)) =
        options.iter().filter_map(|option| option.split_once('=')).find(|(key, _)| key.trim() == "label")
    {
        let (command, style) = counters.into_iter().find(|(command, _)| form.contains(command))?;
        return Some(form.trim().replace(command, &counted(style, number)));
    }
    let form = options.first()?.trim();
    let mut marks = form.chars().filter(|letter| letter.is_alphanumeric());
    let style = marks.next().filter(|style| "aAiI".contains(*style) && marks.next().is_none())?;
    Some(form.replace(style, &counted(style, number)))
}

fn counted(style: char, number: usize) -> String {
    const UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    let label = match style.to_ascii_lowercase() {
        'a' if let Some(letter) = ('a'..='z').nth(number.saturating_sub(1)) => letter.into(),
        'i' if number < 40 => "x".repeat(number / 10) + UNITS[number % 10],
        _ => number.to_string(),
    };
    if style.is_uppercase() { label.to_uppercase() } else { label }
}
