// Adds up in 32 bits.
impl DryHoliday for Solution {
    fn driest_start(rain: &[u32], days: usize) -> usize {
        let mut total: u32 = rain[..days].iter().sum();
        let (mut least, mut driest) = (total, 0);
        for start in 1..=rain.len() - days {
            total += rain[start + days - 1];
            total -= rain[start - 1];
            if total < least {
                (least, driest) = (total, start);
            }
        }
        driest
    }
}
