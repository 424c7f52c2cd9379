// Runtime error: the total is an i32, and overflows on the largest tests.
impl BeatTheGame for Solution {
    fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let mut total = 0;
        let mut largest = 0;
        for hit in damage {
            total += hit;
            largest = largest.max(hit);
        }
        (total - largest.min(armor) + 1) as i64
    }
}
