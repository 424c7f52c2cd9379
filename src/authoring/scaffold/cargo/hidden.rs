use CRATE::{count, longest};

#[test]
fn counts_across_any_spaces() {
    assert_eq!(count("  one \n two "), 2);
}

#[test]
fn the_longest_of_a_tie_is_the_first() {
    assert_eq!(longest("one two"), Some("one"));
}

#[test]
fn the_longest_of_a_tie_goes_by_characters() {
    assert_eq!(longest("cats café"), Some("cats"));
}
