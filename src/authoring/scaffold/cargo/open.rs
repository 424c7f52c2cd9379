use CRATE::{count, longest};

#[test]
fn counts_words() {
    assert_eq!(count("one two three"), 3);
}

#[test]
fn finds_the_longest_word() {
    assert_eq!(longest("a longer one"), Some("longer"));
}
