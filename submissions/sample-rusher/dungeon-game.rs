// Time limit: it tries every route.
impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        fn need(dungeon: &[Vec<i32>], r: usize, c: usize) -> i32 {
            let next = match (r + 1 < dungeon.len(), c + 1 < dungeon[0].len()) {
                (true, true) => need(dungeon, r + 1, c).min(need(dungeon, r, c + 1)),
                (true, false) => need(dungeon, r + 1, c),
                (false, true) => need(dungeon, r, c + 1),
                (false, false) => 1,
            };
            (next - dungeon[r][c]).max(1)
        }
        need(&dungeon, 0, 0)
    }
}
