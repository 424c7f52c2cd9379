use std::cmp::Reverse;

impl NestingTrays for Solution {
    fn tallest_nest(trays: &[(u32, u32)]) -> usize {
        let mut trays: Vec<_> = trays.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        // With the longest first, two trays of the same short side never look like a rise.
        trays.sort_unstable_by_key(|&(short, long)| (short, Reverse(long)));
        // The smallest long side that ends a nest of 1 tray, of 2, and so on.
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
