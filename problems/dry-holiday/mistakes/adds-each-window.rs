// Adds up every holiday from nothing.
impl DryHoliday for Solution {
    fn driest_start(rain: &[u32], days: usize) -> usize {
        (0..=rain.len() - days)
            .min_by_key(|&start| rain[start..start + days].iter().map(|&drops| u64::from(drops)).sum::<u64>())
            .unwrap()
    }
}
