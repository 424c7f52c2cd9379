use std::collections::BTreeSet;

// Most of the floor is one letter, and most words begin and end with a run of it. The rest are read off the last rows.
fn generate(rng: &mut Rng, size: usize) -> (Vec<String>, Vec<String>) {
    let plain_rows = size * 5 / 6;
    let mut floor = vec!["a".repeat(size); plain_rows];
    let mut words = BTreeSet::new();
    for _ in plain_rows..size {
        let row = letters(rng, size);
        words.extend((0..size).map(|start| row[start..size.min(start + rng.range(1..=16))].to_string()));
        floor.push(row);
    }
    for _ in 0..size * 600 {
        words.insert(format!("aaaaa{}aaaaa", letters(rng, 4)));
    }
    let mut words = Vec::from_iter(words);
    rng.shuffle(&mut words);
    (floor, words)
}

fn letters(rng: &mut Rng, count: usize) -> String {
    (0..count).map(|_| char::from(rng.range(b'b'..=b'z'))).collect()
}
