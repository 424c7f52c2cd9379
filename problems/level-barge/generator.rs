// Many independent crates almost never balance, so this records a safe loading and then shuffles it.
fn generate(rng: &mut Rng, size: usize) -> (i32, Vec<i32>) {
    let limit: i32 = if size < 20 { rng.range(1..=10) } else { rng.pick(&[10, 1_000, 1_000_000]) };
    // Light crates on one side and heavy ones on the other defeat loading the sides in turn.
    let light = (limit / 5).max(1);
    let (port, starboard) = rng.pick(&[(limit, limit), (light, limit), (limit, light)]);
    let mut tilt = 0;
    let mut crates = Vec::new();
    for left in (0..size).rev() {
        let (low, high) = if left == 0 && rng.chance(0.4) {
            // The last crate sometimes adds to the lean, so that some loads have no safe order.
            if tilt < 0 { (-limit, -limit) } else { (limit, limit) }
        } else {
            ((-limit - tilt).max(-port), (limit - tilt).min(starboard))
        };
        let weight = rng.range(low..=high);
        tilt += weight;
        crates.push(weight);
    }
    rng.shuffle(&mut crates);
    if rng.chance(0.3) {
        crates.sort_unstable();
    }
    (limit, crates)
}
