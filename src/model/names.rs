//! Comparing and converting names.

use std::collections::HashSet;
use std::hash::Hash;

/// A name without its case and separators, so that `Dungeon_Game` and `dungeon-game` are one.
pub fn fold(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '-' | '_' | ' ')).flat_map(char::to_lowercase).collect()
}

/// Where `name` stands in `known`: spelled exactly, or else folded.
pub fn position(name: &str, known: &[&str]) -> Option<usize> {
    let exact = known.iter().position(|known| *known == name);
    exact.or_else(|| known.iter().position(|known| fold(known) == fold(name)))
}

/// The last part of a path with slashes.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// `two-sum` becomes `Two Sum`.
pub fn title(slug: &str) -> String {
    slug.split(['-', '_']).map(camel_case).collect::<Vec<_>>().join(" ")
}

pub fn camel_case(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let capitalised = words.flat_map(|word| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters)
    });
    capitalised.collect()
}

pub fn is_identifier(name: &str) -> bool {
    const RESERVED: &str = "_ abstract as async await become box break const continue crate do dyn else enum extern \
        false final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self Self \
        static struct super trait true try type typeof unsafe unsized use virtual where while yield";
    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && !RESERVED.split(' ').any(|word| word == name)
}

/// The known name that `name` is most likely a typo of.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let folded = fold(name);
    let scored = known.into_iter().map(|known| (strsim::jaro_winkler(&folded, &fold(known)), known));
    scored.filter(|(score, _)| *score > 0.78).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, known)| known)
}

/// The next step after an unknown name.
pub fn suggest(name: &str, known: &[&str]) -> String {
    match nearest(name, known.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if known.is_empty() => "there are none to choose from".into(),
        None => format!("choose from {}", quoted(known)),
    }
}

pub fn quoted(names: &[impl AsRef<str>]) -> String {
    names.iter().map(|name| format!("`{}`", name.as_ref())).collect::<Vec<_>>().join(", ")
}

pub fn first_repeated<T: Eq + Hash + Clone>(names: impl IntoIterator<Item = T>) -> Option<T> {
    let mut seen = HashSet::new();
    names.into_iter().find(|name| !seen.insert(name.clone()))
}

/// `1 test`, `2 tests`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as i128), if number == 1 { "" } else { "s" })
}

/// A number with commas between its thousands.
pub fn grouped(number: i128) -> String {
    let mut digits = number.unsigned_abs().to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    if number < 0 { format!("-{digits}") } else { digits }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_thousands() {
        assert_eq!([0, -999, 1000, -100_000, 1_234_567].map(grouped), ["0", "-999", "1,000", "-100,000", "1,234,567"]);
    }

    #[test]
    fn suggests_only_near_names() {
        assert_eq!(nearest("titel", ["title", "tags"]), Some("title"));
        assert_eq!(nearest("banana", ["title", "tags"]), None);
    }
}
