// Recurses on both choices, and remembers nothing.
impl BuskingDays for Solution {
    fn most_coins(takings: &[u32], rest: usize) -> u64 {
        let Some(&coins) = takings.first() else { return 0 };
        let after_rest = takings.get(rest + 1..).unwrap_or(&[]);
        (u64::from(coins) + Self::most_coins(after_rest, rest)).max(Self::most_coins(&takings[1..], rest))
    }
}
