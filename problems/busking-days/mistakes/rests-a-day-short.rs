// Sings again `rest` days later, with one day too few between.
impl BuskingDays for Solution {
    fn most_coins(takings: &[u32], rest: usize) -> u64 {
        let mut best = vec![0_u64];
        for (day, &coins) in takings.iter().enumerate() {
            let singing = u64::from(coins) + best[(day + 1).saturating_sub(rest.max(1))];
            best.push(singing.max(best[day]));
        }
        best[takings.len()]
    }
}
