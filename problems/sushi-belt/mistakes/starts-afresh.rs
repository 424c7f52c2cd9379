// Starts a new meal at the plate that is one dish too many.
use std::collections::HashSet;

impl SushiBelt for Solution {
    fn longest_meal(plates: &[u32], kinds: usize) -> usize {
        if kinds == 0 {
            return 0;
        }
        let mut taken = HashSet::new();
        let (mut start, mut longest) = (0, 0);
        for (end, &dish) in plates.iter().enumerate() {
            taken.insert(dish);
            if taken.len() > kinds {
                taken = HashSet::from([dish]);
                start = end;
            }
            longest = longest.max(end + 1 - start);
        }
        longest
    }
}
