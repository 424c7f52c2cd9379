impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let mut known = vec![vec![None; dungeon[0].len()]; dungeon.len()];
        need(&dungeon, &mut known, 0, 0)
    }
}

fn need(dungeon: &[Vec<i32>], known: &mut [Vec<Option<i32>>], r: usize, c: usize) -> i32 {
    if r == dungeon.len() || c == dungeon[0].len() {
        return i32::MAX;
    }
    if let Some(health) = known[r][c] {
        return health;
    }
    let is_exit = r + 1 == dungeon.len() && c + 1 == dungeon[0].len();
    let onward = if is_exit { 1 } else { need(dungeon, known, r + 1, c).min(need(dungeon, known, r, c + 1)) };
    *known[r][c].insert((onward - dungeon[r][c]).max(1))
}
