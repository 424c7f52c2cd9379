// Adds up the snow in 32 bits.
use std::collections::BinaryHeap;

impl SnowPlough for Solution {
    fn snow_left(drifts: &[u32], trips: u32) -> u64 {
        let mut drifts: BinaryHeap<u32> = drifts.iter().copied().collect();
        for _ in 0..trips {
            if let Some(deepest) = drifts.pop() {
                drifts.push(deepest / 2);
            }
        }
        u64::from(drifts.into_iter().sum::<u32>())
    }
}
