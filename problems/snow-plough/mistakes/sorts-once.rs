// Visits the lanes in the order that they had at the start.
impl SnowPlough for Solution {
    fn snow_left(drifts: &[u32], trips: u32) -> u64 {
        let mut drifts = drifts.to_vec();
        drifts.sort_unstable_by(|a, b| b.cmp(a));
        let lanes = drifts.len();
        for trip in 0..trips as usize {
            drifts[trip % lanes] /= 2;
        }
        drifts.into_iter().map(u64::from).sum()
    }
}
