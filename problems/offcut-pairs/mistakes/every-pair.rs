// Tries every pair.
impl OffcutPairs for Solution {
    fn count_pairs(offcuts: &[u32], shelf: u32) -> u64 {
        (0..offcuts.len())
            .map(|at| offcuts[..at].iter().filter(|&&other| other + offcuts[at] == shelf).count() as u64)
            .sum()
    }
}
