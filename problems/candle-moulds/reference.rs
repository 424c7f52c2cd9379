impl CandleMoulds for Solution {
    fn time_needed(moulds: &[u32], candles: u64) -> u64 {
        let made_by = |time: u64| moulds.iter().map(|&mould| time / u64::from(mould)).sum::<u64>();
        // The fastest mould could do it alone. Up to that time no mould makes more than `candles`, so the sum fits.
        let fastest = u64::from(*moulds.iter().min().unwrap());
        let (mut low, mut high) = (1, fastest * candles);
        while low < high {
            let middle = (low + high) / 2;
            if made_by(middle) >= candles {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}
