/// How many words the text has. Spaces and line breaks separate them.
pub fn count(text: &str) -> usize {
    todo!("count the words of {text:?}")
}

/// The word with the most characters. Of several, the first.
pub fn longest(text: &str) -> Option<&str> {
    todo!("find the longest word of {text:?}")
}
