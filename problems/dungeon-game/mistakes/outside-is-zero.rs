// Leaves the border at 0, so stepping out of the grid looks like the cheapest move.
impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let (rows, cols) = (dungeon.len(), dungeon[0].len());
        let mut need = vec![vec![0; cols + 1]; rows + 1];
        need[rows - 1][cols - 1] = (1 - dungeon[rows - 1][cols - 1]).max(1);
        for r in (0..rows).rev() {
            for c in (0..cols).rev() {
                if (r, c) != (rows - 1, cols - 1) {
                    need[r][c] = (need[r + 1][c].min(need[r][c + 1]) - dungeon[r][c]).max(1);
                }
            }
        }
        need[0][0]
    }
}
