// The sides grow together, with some play. So the tallest nest holds a good share of the trays, but not all.
fn generate(rng: &mut Rng, size: usize) -> Vec<(u32, u32)> {
    let mut trays = Vec::new();
    for step in 0..size as u32 {
        let (a, b) = (step * 3_000 + rng.range(1..=9_000), step * 4_900 + rng.range(1..=9_000));
        trays.push(rng.pick(&[(a, b), (b, a)]));
    }
    rng.shuffle(&mut trays);
    trays
}
