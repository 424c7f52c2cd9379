// Adds up the coins in 32 bits.
impl BuskingDays for Solution {
    fn most_coins(takings: &[u32], rest: usize) -> u64 {
        let mut best = vec![0_u32];
        for (day, &coins) in takings.iter().enumerate() {
            let singing = coins + best[day.saturating_sub(rest)];
            best.push(singing.max(best[day]));
        }
        u64::from(best[takings.len()])
    }
}
