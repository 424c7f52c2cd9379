impl DungeonGame for Solution {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32 {
        let (mut low, mut high) = (1, 40_000_000);
        while low < high {
            let middle = (low + high) / 2;
            if survives(&dungeon, middle) { high = middle } else { low = middle + 1 }
        }
        low
    }
}

fn survives(dungeon: &[Vec<i32>], start: i32) -> bool {
    let mut best = vec![0; dungeon[0].len()];
    best[0] = start;
    for row in dungeon {
        let mut left = 0;
        for (above, room) in best.iter_mut().zip(row) {
            let health = left.max(*above);
            left = if health > 0 { (health + room).max(0) } else { 0 };
            *above = left;
        }
    }
    best[best.len() - 1] > 0
}
