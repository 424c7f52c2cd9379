// Builds a long list, and then jumps to and fro across most of it.
fn generate(rng: &mut Rng, size: usize) -> Vec<Call> {
    let mut calls = vec![Call::New(1)];
    while calls.len() < size / 2 {
        calls.push(Call::Tune(rng.range(1..=1_000_000)));
    }
    while calls.len() < size {
        let steps = rng.range(size * 2 / 5..=size / 2);
        calls.push(if calls.len() % 2 == 0 { Call::Back(steps) } else { Call::Forward(steps) });
    }
    calls
}
