// Shrinks a window whenever its sum is too large.
impl LiftLog for Solution {
    fn longest_run(moves: &[i32], rise: i64) -> usize {
        let (mut start, mut sum, mut longest) = (0, 0, 0);
        for (end, &step) in moves.iter().enumerate() {
            sum += i64::from(step);
            while sum > rise && start <= end {
                sum -= i64::from(moves[start]);
                start += 1;
            }
            if sum == rise {
                longest = longest.max(end + 1 - start);
            }
        }
        longest
    }
}
