// Goes through all the strings, and checks each.
impl DrumPatterns for Solution {
    fn patterns(beats: usize, hits: usize) -> Vec<String> {
        (0..1_u64 << beats)
            .filter(|bits| bits & (bits >> 1) == 0 && bits.count_ones() as usize == hits)
            .map(|bits| (0..beats).map(|beat| if bits >> beat & 1 == 1 { 'x' } else { '.' }).collect())
            .collect()
    }
}
