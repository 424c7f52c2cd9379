impl BuskingDays for Solution {
    fn most_coins(takings: &[u32], rest: usize) -> u64 {
        // The most that she can take in the first 0 days, the first 1, and so on.
        let mut best = vec![0_u64];
        for (day, &coins) in takings.iter().enumerate() {
            let singing = u64::from(coins) + best[day.saturating_sub(rest)];
            best.push(singing.max(best[day]));
        }
        best[takings.len()]
    }
}
