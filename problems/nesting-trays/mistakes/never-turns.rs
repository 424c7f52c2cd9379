// Takes each tray the way round that it is given.
use std::cmp::Reverse;

impl NestingTrays for Solution {
    fn tallest_nest(trays: &[(u32, u32)]) -> usize {
        let mut trays = trays.to_vec();
        trays.sort_unstable_by_key(|&(short, long)| (short, Reverse(long)));
        let mut ends = Vec::new();
        for (_, long) in trays {
            let inside = ends.partition_point(|&end| end < long);
            if inside == ends.len() {
                ends.push(long);
            } else {
                ends[inside] = long;
            }
        }
        ends.len()
    }
}
