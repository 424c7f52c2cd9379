// Takes the film that starts first.
impl FilmFestival for Solution {
    fn most_films(films: &[(u32, u32)], pause: u32) -> usize {
        let mut films = films.to_vec();
        films.sort_unstable();
        let (mut free_at, mut seen) = (0, 0);
        for (start, end) in films {
            if start >= free_at {
                seen += 1;
                free_at = end + pause;
            }
        }
        seen
    }
}
