// Wrong answer: the armor cannot block more than one hit deals.
impl BeatTheGame for Solution {
    fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let total: i64 = damage.iter().map(|&hit| i64::from(hit)).sum();
        (total - i64::from(armor)).max(0) + 1
    }
}
