// Leaves a tile marked after turning back, until the next starting tile.
use std::collections::BTreeMap;

const VISITED: u8 = b'#';

#[derive(Default)]
struct Node {
    next: BTreeMap<u8, Node>,
    word: Option<String>,
}

fn step(tiles: &mut [Vec<u8>], row: usize, column: usize, node: &mut Node, found: &mut Vec<String>) {
    let Some(&letter) = tiles.get(row).and_then(|tiles| tiles.get(column)) else { return };
    let Some(node) = node.next.get_mut(&letter) else { return };
    found.extend(node.word.take());
    tiles[row][column] = VISITED;
    let sides = [(row.wrapping_sub(1), column), (row + 1, column), (row, column.wrapping_sub(1)), (row, column + 1)];
    for (row, column) in sides {
        step(tiles, row, column, node, found);
    }
}

impl WordTiles for Solution {
    fn walkable(floor: &[String], words: &[String]) -> Vec<String> {
        let mut trie = Node::default();
        for word in words {
            let mut node = &mut trie;
            for letter in word.bytes() {
                node = node.next.entry(letter).or_default();
            }
            node.word = Some(word.clone());
        }
        let tiles: Vec<Vec<u8>> = floor.iter().map(|row| row.as_bytes().to_vec()).collect();
        let mut found = Vec::new();
        for row in 0..tiles.len() {
            for column in 0..tiles[row].len() {
                step(&mut tiles.clone(), row, column, &mut trie, &mut found);
            }
        }
        found
    }
}
