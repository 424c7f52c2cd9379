// One passage that winds from side to side, with a leak in its first row.
fn generate(rng: &mut Rng, size: usize) -> Vec<String> {
    let mut plan = vec![vec!['.'; size]; size];
    for row in (1..size).step_by(2) {
        plan[row].fill('#');
        plan[row][if row % 4 == 1 { size - 1 } else { 0 }] = '.';
    }
    plan[0][rng.range(0..size)] = '~';
    plan.into_iter().map(String::from_iter).collect()
}
