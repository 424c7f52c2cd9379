impl LevelBarge for Solution {
    fn loading_order(limit: i32, crates: &[i32]) -> Option<Vec<usize>> {
        let (mut port, mut starboard): (Vec<usize>, Vec<usize>) = (0..crates.len()).partition(|&at| crates[at] < 0);
        let mut tilt = 0;
        let mut order = Vec::new();
        while order.len() < crates.len() {
            // A crate against the lean is always safe. Without one, the tilt heads straight for its final value.
            let next =
                if tilt > 0 { port.pop().or_else(|| starboard.pop()) } else { starboard.pop().or_else(|| port.pop()) }?;
            tilt += crates[next];
            if tilt.abs() > limit {
                return None;
            }
            order.push(next);
        }
        Some(order)
    }
}
