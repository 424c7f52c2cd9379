impl DungeonGame for Solution {
    fn min_initial_health(mut dungeon: Vec<Vec<i32>>) -> i32 {
        for r in (0..dungeon.len()).rev() {
            for c in (0..dungeon[r].len()).rev() {
                let onward = match (dungeon.get(r + 1), dungeon[r].get(c + 1)) {
                    (Some(below), Some(&right)) => below[c].min(right),
                    (Some(below), None) => below[c],
                    (None, Some(&right)) => right,
                    (None, None) => 1,
                };
                dungeon[r][c] = (onward - dungeon[r][c]).max(1);
            }
        }
        dungeon[0][0]
    }
}
