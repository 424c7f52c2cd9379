// Heights fall for most of the row and then rise, so that a search from each kite has far to go.
fn generate(rng: &mut Rng, size: usize) -> Vec<u32> {
    let mut heights: Vec<u32> = (0..size).map(|_| rng.range(1..=1_000_000_000)).collect();
    let (falling, rising) = heights.split_at_mut(size - size / 10);
    falling.sort_unstable_by(|a, b| b.cmp(a));
    rising.sort_unstable();
    heights
}
