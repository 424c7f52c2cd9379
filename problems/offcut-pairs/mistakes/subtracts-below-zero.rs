// Subtracts a piece that is longer than the shelf.
use std::collections::HashMap;

impl OffcutPairs for Solution {
    fn count_pairs(offcuts: &[u32], shelf: u32) -> u64 {
        let mut passed: HashMap<u32, u64> = HashMap::new();
        let mut pairs = 0;
        for &length in offcuts {
            pairs += passed.get(&(shelf - length)).unwrap_or(&0);
            *passed.entry(length).or_default() += 1;
        }
        pairs
    }
}
