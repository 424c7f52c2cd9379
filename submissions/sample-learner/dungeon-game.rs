// Wrong answer: it passes every example, but the safest route so far is not always the best one.
impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let (rows, cols) = (dungeon.len(), dungeon[0].len());
        // The running total and the lowest total so far, for one route into each room.
        let mut best = vec![vec![(0, 0); cols]; rows];
        for r in 0..rows {
            for c in 0..cols {
                let above = (r > 0).then(|| best[r - 1][c]);
                let left = (c > 0).then(|| best[r][c - 1]);
                let enter = |(sum, low): (i32, i32)| (sum + dungeon[r][c], low.min(sum + dungeon[r][c]));
                let routes = above.into_iter().chain(left).map(enter);
                best[r][c] = routes.max_by_key(|&(sum, low)| (low, sum)).unwrap_or(enter((0, 0)));
            }
        }
        1 - best[rows - 1][cols - 1].1
    }
}
