// Words are read off the floor by wandering, which may return to a tile or cross a corner. So many are nearly right.
fn generate(rng: &mut Rng, size: usize) -> (Vec<String>, Vec<String>) {
    let (rows, columns) = (rng.range(size.div_ceil(2)..=size), rng.range(size.div_ceil(2)..=size));
    let last = rng.pick(&[b'c', b'f', b'z']);
    let floor: Vec<Vec<char>> =
        (0..rows).map(|_| (0..columns).map(|_| char::from(rng.range(b'a'..=last))).collect()).collect();
    let mut words = Vec::new();
    for _ in 0..size * size {
        let (mut row, mut column) = (rng.range(0..rows), rng.range(0..columns));
        let mut word = String::new();
        for _ in 0..rng.range(1..=(size + 3).min(12)) {
            word.push(floor[row][column]);
            let (down, right) = rng.pick(&[(0, 1), (0, 1), (1, 0), (1, 0), (0, -1), (-1, 0), (-1, 0), (1, -1)]);
            row = row.saturating_add_signed(down).min(rows - 1);
            column = column.saturating_add_signed(right).min(columns - 1);
        }
        if !words.contains(&word) {
            words.push(word);
        }
    }
    (floor.into_iter().map(String::from_iter).collect(), words)
}
