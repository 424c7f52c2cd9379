// Accepted: a binary search on the starting health is slower than the reference, but fast enough.
impl DungeonHealth for Solution {
    fn calculate_minimum_hp(dungeon: Vec<Vec<i32>>) -> i32 {
        let survives = |start: i32| {
            // The most health with which each column can be left; 0 means that nobody gets there alive.
            let mut health = vec![0; dungeon[0].len()];
            health[0] = start;
            for row in &dungeon {
                let mut left = 0;
                for (above, value) in health.iter_mut().zip(row) {
                    let before = left.max(*above);
                    left = if before > 0 { (before + value).max(0) } else { 0 };
                    *above = left;
                }
            }
            health[health.len() - 1] > 0
        };
        let (mut low, mut high) = (1, 400_000);
        while low < high {
            let middle = (low + high) / 2;
            if survives(middle) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}
