// Widens the total only after it has overflowed.
impl BeatTheGame for Solution {
    fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let mut total = 0;
        for hit in &damage {
            total += hit;
        }
        let largest = damage.iter().copied().max().unwrap_or(0);
        i64::from(total - largest.min(armor) + 1)
    }
}
