// Worth follows price closely, so no item is plainly better than another. The purse buys about half of them.
fn generate(rng: &mut Rng, size: usize) -> (usize, Vec<(usize, u32)>) {
    let mut items = Vec::new();
    for _ in 0..size {
        let price = rng.range(50..=350);
        items.push((price, price as u32 * 2_000_000 + rng.range(0..=9_000_000)));
    }
    (rng.range(7_900..=8_000), items)
}
