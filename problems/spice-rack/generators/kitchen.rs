// There are about three times as many spices as slots, so the rack fills, and jars are both reused and dropped.
fn generate(rng: &mut Rng, size: usize) -> Vec<Call> {
    let slots = if size < 1_000 { rng.range(1..=size / 10 + 2) } else { size * 3 / 10 };
    let length = if size < 1_000 { 2 } else { 8 };
    let spices: Vec<String> =
        (0..3 * slots - 1).map(|_| (0..length).map(|_| char::from(rng.range(b'a'..=b'z'))).collect()).collect();
    let mut calls = vec![Call::New(slots)];
    while calls.len() < size {
        let spice = rng.pick(&spices);
        calls.push(match rng.range(0..10) {
            0 => Call::Has(spice),
            1 => Call::Finish(spice),
            _ => Call::Cook(spice),
        });
    }
    calls
}
