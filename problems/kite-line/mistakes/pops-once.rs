// Lets each kite catch only one.
impl KiteLine for Solution {
    fn next_higher(heights: &[u32]) -> Vec<Option<usize>> {
        let mut caught_by = vec![None; heights.len()];
        let mut waiting: Vec<usize> = Vec::new();
        for (at, &height) in heights.iter().enumerate() {
            if let Some(&kite) = waiting.last().filter(|&&kite| heights[kite] < height) {
                waiting.pop();
                caught_by[kite] = Some(at);
            }
            waiting.push(at);
        }
        caught_by
    }
}
