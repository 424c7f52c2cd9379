impl KiteLine for Solution {
    fn next_higher(heights: &[u32]) -> Vec<Option<usize>> {
        let mut caught_by = vec![None; heights.len()];
        // The kites that nothing has caught yet. None is higher than the one before it.
        let mut waiting: Vec<usize> = Vec::new();
        for (at, &height) in heights.iter().enumerate() {
            while let Some(&kite) = waiting.last().filter(|&&kite| heights[kite] < height) {
                waiting.pop();
                caught_by[kite] = Some(at);
            }
            waiting.push(at);
        }
        caught_by
    }
}
