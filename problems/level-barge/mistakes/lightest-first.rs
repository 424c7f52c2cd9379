// Loads the lightest crates first, whichever side they are on.
impl LevelBarge for Solution {
    fn loading_order(limit: i32, crates: &[i32]) -> Option<Vec<usize>> {
        let mut order: Vec<usize> = (0..crates.len()).collect();
        order.sort_by_key(|&at| crates[at].abs());
        let mut tilt = 0;
        for &at in &order {
            tilt += crates[at];
            if tilt.abs() > limit {
                return None;
            }
        }
        Some(order)
    }
}
