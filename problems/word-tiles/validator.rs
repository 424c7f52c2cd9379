use std::collections::HashSet;

// Counts the walks that begin a word, without which no solution could promise to be quick.
fn validate(floor: Vec<String>, words: Vec<String>) -> Result<(), String> {
    let beginnings: HashSet<&[u8]> =
        words.iter().flat_map(|word| (1..=word.len()).map(|end| &word.as_bytes()[..end])).collect();
    let mut pending = Vec::new();
    for row in 0..floor.len() {
        pending.extend((0..floor[row].len()).map(|column| vec![(row, column)]));
    }
    let mut count = 0;
    while let Some(walk) = pending.pop() {
        let letter = |&(row, column): &(usize, usize)| floor.get(row)?.as_bytes().get(column).copied();
        let letters: Option<Vec<u8>> = walk.iter().map(letter).collect();
        if !letters.is_some_and(|letters| beginnings.contains(&letters[..])) {
            continue;
        }
        count += 1;
        if count > 200_000 {
            return Err("more than 200,000 walks spell the beginning of a word".into());
        }
        let (row, column) = walk[walk.len() - 1];
        for side in [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)]
        {
            if !walk.contains(&side) {
                pending.push([&walk[..], &[side]].concat());
            }
        }
    }
    Ok(())
}
