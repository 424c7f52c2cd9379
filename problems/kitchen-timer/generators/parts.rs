// Random characters go wrong at once, so this writes sound parts, and then may damage the text near its end.
fn generate(rng: &mut Rng, size: usize) -> String {
    let mut text = Vec::new();
    loop {
        // The parts of a long text are small, so that their total fits.
        let most: u64 = if size > 1_000 {
            9
        } else if size < 50 && rng.chance(0.15) {
            9_999_999_999
        } else {
            99
        };
        let unit = rng.pick(&['h', 'm', 's', '時', '分', '秒']);
        let part = format!("{}{unit}{}", rng.range(0..=most), rng.pick(&["", "", " "]));
        if text.len() + part.chars().count() > size {
            break;
        }
        text.extend(part.chars());
    }
    text.resize(size, ' ');
    if rng.chance(0.4) {
        let at = size - 1 - rng.range(0..size.min(6));
        text[at] = rng.pick(&['0', '7', 'm', '秒', ' ', 'x', '½', '.', '-']);
    }
    text.into_iter().collect()
}
