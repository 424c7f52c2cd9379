// Looks through all the lanes on every trip.
impl SnowPlough for Solution {
    fn snow_left(drifts: &[u32], trips: u32) -> u64 {
        let mut drifts = drifts.to_vec();
        for _ in 0..trips {
            if let Some(deepest) = drifts.iter_mut().max() {
                *deepest /= 2;
            }
        }
        drifts.into_iter().map(u64::from).sum()
    }
}
