// Winds between random towns give routes of a few steps, so most of these join towns that are close along a chain.
fn generate(rng: &mut Rng, size: usize) -> (usize, Vec<(usize, usize, u32)>) {
    let towns = size.clamp(2, 4_000);
    let ceiling: u32 = if towns < 20 { 12 } else { rng.pick(&[100, 1_000_000_000]) };
    // The chain itself keeps the last town within reach.
    let mut leaving = vec![Vec::new(); towns];
    for to in 1..towns {
        leaving[to - 1].push((to, rng.range(1..=ceiling)));
    }
    let reach = rng.pick(&[2, 3, 10]);
    let has_hub = rng.chance(0.3);
    for _ in 0..=2 * towns {
        let mut from = rng.range(0..towns);
        let mut to = rng.range(from.saturating_sub(reach)..=(from + reach).min(towns - 1));
        if has_hub {
            // One town where most winds meet. They stay clear of the last towns, so the search has to cross it.
            let (hub, other) = (towns / 3, rng.range(0..=towns * 2 / 3));
            (from, to) = rng.pick(&[(hub, other), (other, hub)]);
        }
        let wind = (to, rng.range(1..=ceiling));
        if from != to && !leaving[from].contains(&wind) {
            leaving[from].push(wind);
        }
    }
    // New numbers for the towns between the ends hide the chain.
    let mut names: Vec<usize> = (0..towns).collect();
    rng.shuffle(&mut names[1..towns - 1]);
    let mut winds = Vec::new();
    for (from, leaving) in leaving.into_iter().enumerate() {
        for (to, height) in leaving {
            winds.push((names[from], names[to], height));
        }
    }
    rng.shuffle(&mut winds);
    (towns, winds)
}
