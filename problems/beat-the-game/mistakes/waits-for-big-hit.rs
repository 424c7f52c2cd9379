// Saves the armor for a hit that exceeds it, which may never come.
impl BeatTheGame for Solution {
    fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let total: i64 = damage.iter().map(|&hit| i64::from(hit)).sum();
        let saved = if damage.iter().any(|&hit| hit > armor) { armor } else { 0 };
        total - i64::from(saved) + 1
    }
}
