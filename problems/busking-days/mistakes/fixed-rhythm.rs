// Sings as often as she can, and tries only each first day.
impl BuskingDays for Solution {
    fn most_coins(takings: &[u32], rest: usize) -> u64 {
        let total = |first: usize| takings[first..].iter().step_by(rest + 1).map(|&coins| u64::from(coins)).sum();
        (0..takings.len().min(rest + 1)).map(total).max().unwrap()
    }
}
