use std::collections::BinaryHeap;

impl SnowPlough for Solution {
    fn snow_left(drifts: &[u32], trips: u32) -> u64 {
        let mut drifts: BinaryHeap<u32> = drifts.iter().copied().collect();
        for _ in 0..trips {
            if let Some(deepest) = drifts.pop() {
                drifts.push(deepest / 2);
            }
        }
        drifts.into_iter().map(u64::from).sum()
    }
}
