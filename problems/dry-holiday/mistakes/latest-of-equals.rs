// Lets a later start win a tie.
impl DryHoliday for Solution {
    fn driest_start(rain: &[u32], days: usize) -> usize {
        let mut total: u64 = rain[..days].iter().map(|&drops| u64::from(drops)).sum();
        let (mut least, mut driest) = (total, 0);
        for start in 1..=rain.len() - days {
            total += u64::from(rain[start + days - 1]);
            total -= u64::from(rain[start - 1]);
            if total <= least {
                (least, driest) = (total, start);
            }
        }
        driest
    }
}
