// Reads on from every start until it has enough.
impl LetterRibbon for Solution {
    fn shortest_cut<'a>(ribbon: &'a str, name: &str) -> Option<&'a str> {
        let mut wanted = [0i32; 256];
        for letter in name.bytes() {
            wanted[usize::from(letter)] += 1;
        }
        let piece_from = |start: usize| {
            let (mut needed, mut missing) = (wanted, name.len());
            let last = ribbon[start..].bytes().position(|letter| {
                missing -= usize::from(needed[usize::from(letter)] > 0);
                needed[usize::from(letter)] -= 1;
                missing == 0
            })?;
            Some(&ribbon[start..=start + last])
        };
        (0..ribbon.len()).filter_map(piece_from).min_by_key(|piece| piece.len())
    }
}
