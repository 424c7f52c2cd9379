// Overwrites the moment at which a height was reached.
use std::collections::HashMap;

impl LiftLog for Solution {
    fn longest_run(moves: &[i32], rise: i64) -> usize {
        let mut first_at: HashMap<i64, usize> = HashMap::from([(0, 0)]);
        let mut height = 0;
        let mut longest = 0;
        for (at, &step) in moves.iter().enumerate() {
            height += i64::from(step);
            if let Some(start) = first_at.get(&(height - rise)) {
                longest = longest.max(at + 1 - start);
            }
            first_at.insert(height, at + 1);
        }
        longest
    }
}
