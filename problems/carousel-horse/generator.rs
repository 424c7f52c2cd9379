fn generate(rng: &mut Rng, size: usize) -> (Vec<u32>, u32) {
    let is_large = size > 1_000;
    let widest_step: u32 = if is_large { 2_400 } else { 3 };
    let mut highest = 0;
    let mut horses = Vec::new();
    for _ in 0..size {
        highest += rng.range(1..=widest_step);
        horses.push(highest);
    }
    // On a large carousel the drop and the horse are far from both ends, so that no scan is lucky.
    let middle = if is_large { size / 3..size * 2 / 3 } else { 0..size };
    horses.rotate_left(rng.range(middle.clone()));
    let number = if rng.chance(0.75) { horses[rng.range(middle)] } else { rng.range(1..=highest + 1) };
    (horses, number)
}
