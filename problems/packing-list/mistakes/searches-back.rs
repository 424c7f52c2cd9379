// Searches back for the innermost open box at each closing step.
impl PackingList for Solution {
    fn first_fault(list: &str) -> Option<usize> {
        let steps = list.as_bytes();
        let mut is_open = vec![false; steps.len()];
        for (at, &step) in steps.iter().enumerate() {
            if b"([{".contains(&step) {
                is_open[at] = true;
                continue;
            }
            match is_open[..at].iter().rposition(|&is_open| is_open) {
                Some(inner) if matches!(&[steps[inner], step], b"()" | b"[]" | b"{}") => is_open[inner] = false,
                _ => return Some(at),
            }
        }
        is_open.iter().position(|&is_open| is_open)
    }
}
