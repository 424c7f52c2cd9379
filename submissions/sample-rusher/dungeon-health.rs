// Compile error: `need` is not declared `mut`.
impl DungeonHealth for Solution {
    fn calculate_minimum_hp(dungeon: Vec<Vec<i32>>) -> i32 {
        let cols = dungeon[0].len();
        let need = vec![i32::MAX; cols + 1];
        need[cols - 1] = 1;
        for row in dungeon.iter().rev() {
            for c in (0..cols).rev() {
                need[c] = (need[c].min(need[c + 1]) - row[c]).max(1);
            }
        }
        need[0]
    }
}
