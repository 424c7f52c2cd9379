// Long washes fill most of the machines before any comes free, and then a queue forms.
fn generate(rng: &mut Rng, size: usize) -> (usize, Vec<(u32, u32)>) {
    let mut arrivals: Vec<u32> = (0..size).map(|_| rng.range(0..=600_000_000)).collect();
    arrivals.sort_unstable();
    let customers = arrivals.into_iter().map(|arrival| (arrival, rng.range(400_000_000..=1_000_000_000))).collect();
    (size * 3 / 4 + 1, customers)
}
