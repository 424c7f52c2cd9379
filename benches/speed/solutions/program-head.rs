use std::io::Read;

trait DungeonGame {
    fn min_initial_health(dungeon: Vec<Vec<i32>>) -> i32;
}

struct Solution;

fn main() {
    let mut text = String::new();
    std::io::stdin().read_to_string(&mut text).unwrap();
    let mut numbers = text.split_ascii_whitespace().map(|word| word.parse::<i32>().unwrap());
    let (rows, cols) = (numbers.next().unwrap(), numbers.next().unwrap());
    let dungeon = (0..rows).map(|_| numbers.by_ref().take(cols as usize).collect()).collect();
    println!("{}", Solution::min_initial_health(dungeon));
}
