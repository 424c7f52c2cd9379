// Buyers and sellers first keep apart, so that very many wait. Then cancellations mix with orders that trade.
fn generate(rng: &mut Rng, size: usize) -> Vec<Call> {
    let mut calls = vec![Call::New];
    while calls.len() < size {
        let is_late = calls.len() > size * 3 / 5;
        let highest = if is_late { 1_000_000 } else { 500_000 };
        let (limit, bales) = (rng.range(1..=highest), rng.range(1..=1_000_000));
        calls.push(if is_late && rng.chance(0.5) {
            Call::Cancel(rng.range(0..calls.len()))
        } else if rng.chance(0.5) {
            Call::Buy(limit, bales)
        } else {
            Call::Sell(1_000_001 - limit, bales)
        });
    }
    calls
}
