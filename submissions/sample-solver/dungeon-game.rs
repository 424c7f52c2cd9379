impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let (rows, cols) = (dungeon.len(), dungeon[0].len());
        // need[r][c] is the least health on entering that room. The extra row and column are walls.
        let mut need = vec![vec![i32::MAX; cols + 1]; rows + 1];
        need[rows][cols - 1] = 1;
        for r in (0..rows).rev() {
            for c in (0..cols).rev() {
                need[r][c] = (need[r + 1][c].min(need[r][c + 1]) - dungeon[r][c]).max(1);
            }
        }
        need[0][0]
    }
}
