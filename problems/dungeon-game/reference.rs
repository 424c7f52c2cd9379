impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let cols = dungeon[0].len();
        // need[c] is the least health with which to enter column c: of this row once written, of the row below before.
        // Rooms outside the grid need more than any real room, so no route leaves it.
        let mut need = vec![i32::MAX; cols + 1];
        // One step past the exit, being alive is enough.
        need[cols - 1] = 1;
        for row in dungeon.iter().rev() {
            for c in (0..cols).rev() {
                need[c] = (need[c].min(need[c + 1]) - row[c]).max(1);
            }
        }
        need[0]
    }
}
