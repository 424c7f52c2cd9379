impl NightWatch for Solution {
    fn unwatched(period: u32, shifts: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let mut shifts = shifts.to_vec();
        shifts.sort_unstable();
        // The sweep starts under whichever shift reaches furthest, seen one lap earlier, so it may be negative.
        let lap = i64::from(period);
        let end = |&(start, length): &(u32, u32)| i64::from(start) + i64::from(length);
        let mut covered = shifts.iter().map(end).max().unwrap_or(0) - lap;
        let mut gaps = Vec::new();
        for shift in &shifts {
            let start = i64::from(shift.0);
            if start > covered {
                gaps.push((covered.rem_euclid(lap) as u32, (start - covered) as u32));
            }
            covered = covered.max(end(shift));
        }
        gaps
    }
}
