// Searches the whole floor for each word.
fn spells(tiles: &mut [Vec<u8>], row: usize, column: usize, word: &[u8]) -> bool {
    let Some((letter, rest)) = word.split_first() else { return true };
    if tiles.get(row).and_then(|tiles| tiles.get(column)) != Some(letter) {
        return false;
    }
    tiles[row][column] = b'#';
    let sides = [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)];
    let is_spelt = sides.into_iter().any(|(row, column)| spells(tiles, row, column, rest));
    tiles[row][column] = *letter;
    is_spelt
}

impl WordTiles for Solution {
    fn walkable(floor: &[String], words: &[String]) -> Vec<String> {
        let mut tiles: Vec<Vec<u8>> = floor.iter().map(|row| row.as_bytes().to_vec()).collect();
        let (rows, columns) = (tiles.len(), tiles[0].len());
        let mut found = words.to_vec();
        found.retain(|word| {
            (0..rows * columns).any(|at| spells(&mut tiles, at / columns, at % columns, word.as_bytes()))
        });
        found
    }
}
