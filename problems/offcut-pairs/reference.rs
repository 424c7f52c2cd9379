use std::collections::HashMap;

impl OffcutPairs for Solution {
    fn count_pairs(offcuts: &[u32], shelf: u32) -> u64 {
        let mut passed: HashMap<u32, u64> = HashMap::new();
        let mut pairs = 0;
        for &length in offcuts {
            // Looking before counting keeps a piece from pairing with itself.
            if let Some(missing) = shelf.checked_sub(length) {
                pairs += passed.get(&missing).unwrap_or(&0);
            }
            *passed.entry(length).or_default() += 1;
        }
        pairs
    }
}
