// Divides `candles` by the sum of the speeds.
impl CandleMoulds for Solution {
    fn time_needed(moulds: &[u32], candles: u64) -> u64 {
        let speed: f64 = moulds.iter().map(|&mould| 1.0 / f64::from(mould)).sum();
        (candles as f64 / speed).ceil() as u64
    }
}
