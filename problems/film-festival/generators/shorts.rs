// Films so short that a good share of them can be seen.
fn generate(rng: &mut Rng, size: usize) -> (Vec<(u32, u32)>, u32) {
    let mut films = Vec::new();
    for _ in 0..size {
        let start = rng.range(0..=999_990_000);
        films.push((start, start + rng.range(1..=10_000)));
    }
    (films, rng.range(100..=500))
}
