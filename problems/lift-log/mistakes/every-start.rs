// Adds up the moves from every start.
impl LiftLog for Solution {
    fn longest_run(moves: &[i32], rise: i64) -> usize {
        let mut longest = 0;
        for start in 0..moves.len() {
            let mut sum = 0;
            for (at, &step) in moves[start..].iter().enumerate() {
                sum += i64::from(step);
                if sum == rise {
                    longest = longest.max(at + 1);
                }
            }
        }
        longest
    }
}
