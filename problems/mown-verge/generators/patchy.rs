// Short strips all along the road, most of which touch no other.
fn generate(rng: &mut Rng, size: usize) -> Vec<(u32, u32)> {
    let mut strips = Vec::new();
    for _ in 0..size {
        let from = rng.range(0..=999_998_000);
        strips.push((from, from + rng.range(1..=2_000)));
    }
    strips
}
