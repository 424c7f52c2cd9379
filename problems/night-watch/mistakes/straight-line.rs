// Treats the rota as a line, so nothing wraps.
impl NightWatch for Solution {
    fn unwatched(period: u32, shifts: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let mut shifts = shifts.to_vec();
        shifts.sort_unstable();
        shifts.push((period, 0));
        let mut covered = 0;
        let mut gaps = Vec::new();
        for (start, length) in shifts {
            if start > covered {
                gaps.push((covered, start - covered));
            }
            covered = covered.max(start + length);
        }
        gaps
    }
}
