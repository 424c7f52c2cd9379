// Takes each candle out as it sets.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl CandleMoulds for Solution {
    fn time_needed(moulds: &[u32], candles: u64) -> u64 {
        let mut due: BinaryHeap<_> = moulds.iter().map(|&mould| Reverse((u64::from(mould), mould))).collect();
        let mut now = 0;
        for _ in 0..candles {
            let Reverse((time, mould)) = due.pop().unwrap();
            now = time;
            due.push(Reverse((time + u64::from(mould), mould)));
        }
        now
    }
}
