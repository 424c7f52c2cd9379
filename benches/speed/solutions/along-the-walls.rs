// Wrong: it tries only the two routes that follow the walls.
impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let (bottom, right) = (dungeon.len() - 1, dungeon[0].len() - 1);
        let enter = |onward: i32, room: &i32| (onward - room).max(1);
        let across_first = dungeon[0][..right].iter().chain(dungeon.iter().map(|row| &row[right]));
        let down_first = dungeon[..bottom].iter().map(|row| &row[0]).chain(&dungeon[bottom]);
        across_first.rfold(1, enter).min(down_first.rfold(1, enter))
    }
}
