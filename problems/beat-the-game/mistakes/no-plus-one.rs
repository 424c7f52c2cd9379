// Ends the game with 0 health.
impl BeatTheGame for Solution {
    fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let total: i64 = damage.iter().map(|&hit| i64::from(hit)).sum();
        let largest = damage.iter().copied().max().unwrap_or(0);
        total - i64::from(largest.min(armor))
    }
}
