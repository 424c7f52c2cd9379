// Remembers which lengths have come, but not how often.
use std::collections::HashSet;

impl OffcutPairs for Solution {
    fn count_pairs(offcuts: &[u32], shelf: u32) -> u64 {
        let mut passed = HashSet::new();
        let mut pairs = 0;
        for &length in offcuts {
            if let Some(missing) = shelf.checked_sub(length) {
                pairs += u64::from(passed.contains(&missing));
            }
            passed.insert(length);
        }
        pairs
    }
}
