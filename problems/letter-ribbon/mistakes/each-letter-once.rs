// Needs each letter of the name only once.
impl LetterRibbon for Solution {
    fn shortest_cut<'a>(ribbon: &'a str, name: &str) -> Option<&'a str> {
        let mut needed = [0i32; 256];
        for letter in name.bytes() {
            needed[usize::from(letter)] = 1;
        }
        let letter_at = |at: usize| usize::from(ribbon.as_bytes()[at]);
        let mut missing = needed.iter().sum::<i32>();
        let mut start = 0;
        let mut best: Option<&str> = None;
        for end in 0..ribbon.len() {
            if needed[letter_at(end)] > 0 {
                missing -= 1;
            }
            needed[letter_at(end)] -= 1;
            while missing == 0 {
                let piece = &ribbon[start..=end];
                if best.is_none_or(|best| piece.len() < best.len()) {
                    best = Some(piece);
                }
                needed[letter_at(start)] += 1;
                if needed[letter_at(start)] > 0 {
                    missing += 1;
                }
                start += 1;
            }
        }
        best
    }
}
