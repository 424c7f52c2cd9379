// Jobs come in pairs, and both of a pair wait for both of the pair before. So each pair doubles the chains.
fn generate(rng: &mut Rng, size: usize) -> (Vec<u32>, Vec<(usize, usize)>) {
    let mut jobs: Vec<usize> = (0..size).collect();
    rng.shuffle(&mut jobs);
    let mut rules = Vec::new();
    for place in 2..size {
        let pair = place / 2 * 2;
        rules.extend([(jobs[pair - 2], jobs[place]), (jobs[pair - 1], jobs[place])]);
    }
    rng.shuffle(&mut rules);
    ((0..size).map(|_| rng.range(1..=1_000_000_000)).collect(), rules)
}
