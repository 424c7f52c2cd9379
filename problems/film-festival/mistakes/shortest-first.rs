// Takes the shortest film that clashes with none so far.
use std::collections::BTreeMap;

impl FilmFestival for Solution {
    fn most_films(films: &[(u32, u32)], pause: u32) -> usize {
        let mut films = films.to_vec();
        films.sort_unstable_by_key(|&(start, end)| (end - start, start));
        let mut busy = BTreeMap::new();
        for (start, end) in films {
            if busy.range(..end + pause).next_back().is_none_or(|(_, &until)| until <= start) {
                busy.insert(start, end + pause);
            }
        }
        busy.len()
    }
}
