// Most roads meet at one farm, which is named first or second by chance. A union-find that ignores sizes then grows
// one long chain, whichever way round it joins groups.
fn generate(rng: &mut Rng, size: usize) -> (usize, Vec<(usize, usize)>) {
    let mut farms: Vec<usize> = (0..size.max(2)).collect();
    rng.shuffle(&mut farms);
    let mut roads = Vec::new();
    for place in 1..farms.len() {
        let other = if rng.chance(0.9) { farms[0] } else { farms[rng.range(0..place)] };
        roads.push(rng.pick(&[(other, farms[place]), (farms[place], other)]));
    }
    rng.shuffle(&mut roads);
    (farms.len(), roads)
}
