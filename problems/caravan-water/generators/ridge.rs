// Prices rise for most of the way and then fall, and full skins last for most of the journey.
fn generate(rng: &mut Rng, size: usize) -> (u32, Vec<(u32, u32)>) {
    let mut stages: Vec<(u32, u32)> = (0..size).map(|_| (rng.range(1..=1_000_000), rng.range(1..=10_000))).collect();
    let (rising, falling) = stages.split_at_mut(size * 9 / 10);
    rising.sort_unstable();
    falling.sort_unstable_by(|a, b| b.cmp(a));
    (800_000_000, stages)
}
