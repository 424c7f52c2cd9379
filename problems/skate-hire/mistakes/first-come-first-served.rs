// Serves the children in the order given, each with the closest fit.
use std::collections::BTreeSet;

impl SkateHire for Solution {
    fn most_skaters(feet: &[u32], skates: &[u32], slack: u32) -> usize {
        let mut left: BTreeSet<(u32, usize)> = skates.iter().copied().zip(0..).collect();
        for &size in feet {
            if let Some(&pair) = left.range((size, 0)..(size + slack + 1, 0)).next() {
                left.remove(&pair);
            }
        }
        skates.len() - left.len()
    }
}
