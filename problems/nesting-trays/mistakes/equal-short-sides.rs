// Sorts ties with the shortest first, so that they seem to nest.
impl NestingTrays for Solution {
    fn tallest_nest(trays: &[(u32, u32)]) -> usize {
        let mut trays: Vec<_> = trays.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        trays.sort_unstable();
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
