// Finds the best plan that ends with each film, from all the earlier ones.
impl FilmFestival for Solution {
    fn most_films(films: &[(u32, u32)], pause: u32) -> usize {
        let mut films = films.to_vec();
        films.sort_unstable();
        let mut most = vec![1; films.len()];
        for last in 0..films.len() {
            for before in 0..last {
                if films[before].1 + pause <= films[last].0 {
                    most[last] = most[last].max(most[before] + 1);
                }
            }
        }
        most.into_iter().max().unwrap()
    }
}
