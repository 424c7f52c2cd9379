// Random steps go wrong at once, so this writes a sound list, and then may damage its second half.
fn generate(rng: &mut Rng, size: usize) -> String {
    // A long list opens nearly all of its boxes before it closes any.
    let opening = if size > 1_000 { 0.99 } else { 0.6 };
    let mut steps = Vec::new();
    let mut closers = Vec::new();
    while steps.len() < size {
        let has_room = steps.len() + closers.len() + 2 <= size;
        if closers.is_empty() || (has_room && rng.chance(opening)) {
            let (opener, closer) = rng.pick(&[('(', ')'), ('[', ']'), ('{', '}')]);
            steps.push(opener);
            closers.push(closer);
        } else {
            steps.extend(closers.pop());
        }
    }
    let at = size - 1 - rng.range(0..=(size / 2).min(300));
    match rng.range(0..4) {
        0 => steps[at] = rng.pick(&['(', ')', '[', ']', '{', '}']),
        1 => steps.swap(at, size - 1),
        2 => steps.truncate(at),
        _ => {}
    }
    steps.into_iter().collect()
}
