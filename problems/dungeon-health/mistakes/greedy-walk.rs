// Always steps into the better neighbour, without looking at what lies behind it.
impl DungeonHealth for Solution {
    fn calculate_minimum_hp(dungeon: Vec<Vec<i32>>) -> i32 {
        let (rows, cols) = (dungeon.len(), dungeon[0].len());
        let (mut r, mut c) = (0, 0);
        let mut sum = dungeon[0][0];
        let mut low = sum.min(0);
        while (r, c) != (rows - 1, cols - 1) {
            if c + 1 == cols || (r + 1 < rows && dungeon[r + 1][c] > dungeon[r][c + 1]) {
                r += 1;
            } else {
                c += 1;
            }
            sum += dungeon[r][c];
            low = low.min(sum);
        }
        1 - low
    }
}
