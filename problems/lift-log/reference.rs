use std::collections::HashMap;

impl LiftLog for Solution {
    fn longest_run(moves: &[i32], rise: i64) -> usize {
        // The number of moves after which each height was first reached.
        let mut first_at: HashMap<i64, usize> = HashMap::from([(0, 0)]);
        let mut height = 0;
        let mut longest = 0;
        for (at, &step) in moves.iter().enumerate() {
            height += i64::from(step);
            if let Some(start) = first_at.get(&(height - rise)) {
                longest = longest.max(at + 1 - start);
            }
            first_at.entry(height).or_insert(at + 1);
        }
        longest
    }
}
