// Stops when the vowels run out, even if the label is still too long.
impl ShelfLabels for Solution {
    fn shorten(label: &str, width: usize) -> String {
        let mut excess = label.len().saturating_sub(width);
        let letters = label.as_bytes();
        let mut kept = Vec::new();
        for (at, &letter) in letters.iter().enumerate().rev() {
            let starts_word = at == 0 || letters[at - 1] == b' ';
            if excess > 0 && !starts_word && b"aeiou".contains(&letter) {
                excess -= 1;
            } else {
                kept.push(char::from(letter));
            }
        }
        kept.iter().rev().collect()
    }
}
