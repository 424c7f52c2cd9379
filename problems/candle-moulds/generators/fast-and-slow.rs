// In the time that the slow mould would need alone, the fast ones make more candles than a u64 can count.
fn generate(rng: &mut Rng, size: usize) -> (Vec<u32>, u64) {
    let mut moulds: Vec<u32> = (0..size).map(|_| rng.range(1..=9)).collect();
    moulds[rng.range(0..size)] = 1_000_000_000;
    (moulds, 1_000_000_000)
}
