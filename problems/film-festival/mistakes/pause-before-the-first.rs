// Starts as if a film had ended at minute 0.
impl FilmFestival for Solution {
    fn most_films(films: &[(u32, u32)], pause: u32) -> usize {
        let mut films = films.to_vec();
        films.sort_unstable_by_key(|&(_, end)| end);
        let (mut last_end, mut seen) = (0, 0);
        for (start, end) in films {
            if start >= last_end + pause {
                seen += 1;
                last_end = end;
            }
        }
        seen
    }
}
