// A few walls and a few leaks. With more walls, some floor would nearly always stay dry.
fn generate(rng: &mut Rng, size: usize) -> Vec<String> {
    let (rows, columns) = (rng.range(size.div_ceil(2)..=size), rng.range(size.div_ceil(2)..=size));
    let mut plan = vec![vec!['.'; columns]; rows];
    for (square, count) in [('#', rng.range(0..=3 * size / 2)), ('~', rng.range(1..=3))] {
        for _ in 0..count {
            plan[rng.range(0..rows)][rng.range(0..columns)] = square;
        }
    }
    plan.into_iter().map(String::from_iter).collect()
}
