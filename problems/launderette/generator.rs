// Washes are about as long as keeps the machines busy, so that queues both form and clear.
fn generate(rng: &mut Rng, size: usize) -> (usize, Vec<(u32, u32)>) {
    let machines = rng.range(2..=size / 4 + 3);
    let longest = machines as u32 * rng.pick(&[2, 3, 6]);
    let mut arrival = 0;
    let mut customers = Vec::new();
    for _ in 0..size {
        arrival += rng.range(0..=2);
        customers.push((arrival, rng.range(1..=longest)));
    }
    (machines, customers)
}
