use std::collections::HashMap;

impl SushiBelt for Solution {
    fn longest_meal(plates: &[u32], kinds: usize) -> usize {
        let mut taken: HashMap<u32, usize> = HashMap::new();
        let mut start = 0;
        let mut longest = 0;
        for (end, &dish) in plates.iter().enumerate() {
            *taken.entry(dish).or_default() += 1;
            while taken.len() > kinds {
                let count = taken.entry(plates[start]).or_default();
                *count -= 1;
                if *count == 0 {
                    taken.remove(&plates[start]);
                }
                start += 1;
            }
            longest = longest.max(end + 1 - start);
        }
        longest
    }
}
