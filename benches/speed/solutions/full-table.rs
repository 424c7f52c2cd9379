impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let (rows, cols) = (dungeon.len(), dungeon[0].len());
        let mut need = vec![vec![i32::MAX; cols + 1]; rows + 1];
        need[rows][cols - 1] = 1;
        for r in (0..rows).rev() {
            for c in (0..cols).rev() {
                let onward = std::cmp::min(need[r + 1][c], need[r][c + 1]);
                need[r][c] = std::cmp::max(1, onward - dungeon[r][c]);
            }
        }
        need[0][0]
    }
}
