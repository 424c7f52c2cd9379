use std::collections::BTreeSet;

// Winds between random towns give routes of a few steps, so most of these join towns that are close along a chain.
fn generate(rng: &mut Rng, size: usize) -> (usize, Vec<(usize, usize, u32)>) {
    let towns = size.clamp(2, 4_000);
    let ceiling: u32 = if towns < 20 { 12 } else { rng.pick(&[100, 1_000_000_000]) };
    // The chain itself keeps the last town within reach.
    let mut winds: BTreeSet<_> = (1..towns).map(|to| (to - 1, to, rng.range(1..=ceiling))).collect();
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
        if from != to {
            winds.insert((from, to, rng.range(1..=ceiling)));
        }
    }
    // New numbers for the towns between the ends hide the chain.
    let mut names: Vec<usize> = (0..towns).collect();
    rng.shuffle(&mut names[1..towns - 1]);
    let mut winds: Vec<_> = winds.into_iter().map(|(from, to, height)| (names[from], names[to], height)).collect();
    rng.shuffle(&mut winds);
    (towns, winds)
}
