// Few limits, so that orders tie, and cancellations of recent orders, which show who has traded.
fn generate(rng: &mut Rng, size: usize) -> Vec<Call> {
    let highest = rng.pick(&[2, 4, 9]);
    let mut calls = vec![Call::New];
    let mut placed: usize = 0;
    while calls.len() < size {
        if rng.chance(0.3) {
            calls.push(Call::Cancel(rng.range(placed.saturating_sub(6)..=placed)));
            continue;
        }
        let (limit, bales) = (rng.range(1..=highest), rng.range(1..=9));
        calls.push(if rng.chance(0.5) { Call::Buy(limit, bales) } else { Call::Sell(limit, bales) });
        placed += 1;
    }
    calls
}
