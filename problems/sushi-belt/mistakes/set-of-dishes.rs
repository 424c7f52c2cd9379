// Forgets a dish as soon as one of its plates leaves.
use std::collections::HashSet;

impl SushiBelt for Solution {
    fn longest_meal(plates: &[u32], kinds: usize) -> usize {
        let mut taken = HashSet::new();
        let mut start = 0;
        let mut longest = 0;
        for (end, &dish) in plates.iter().enumerate() {
            taken.insert(dish);
            while taken.len() > kinds {
                taken.remove(&plates[start]);
                start += 1;
            }
            longest = longest.max(end + 1 - start);
        }
        longest
    }
}
