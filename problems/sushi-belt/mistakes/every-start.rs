// Eats from every start until there is a dish too many.
use std::collections::HashSet;

impl SushiBelt for Solution {
    fn longest_meal(plates: &[u32], kinds: usize) -> usize {
        let meal_from = |start: usize| {
            let mut taken = HashSet::new();
            plates[start..]
                .iter()
                .take_while(|&dish| {
                    taken.insert(dish);
                    taken.len() <= kinds
                })
                .count()
        };
        (0..plates.len()).map(meal_from).max().unwrap_or(0)
    }
}
