// Each rug tends to be a little shorter than the last at both ends. So most are long, and many still show.
fn generate(rng: &mut Rng, size: usize) -> Vec<(u32, u32)> {
    let mut rugs = Vec::new();
    for step in 0..size as u32 {
        rugs.push((step * 2_000 + rng.range(0..=5_000), 1_000_000_000 - step * 2_000 - rng.range(0..=5_000)));
    }
    rugs
}
