// Searches ahead from every kite.
impl KiteLine for Solution {
    fn next_higher(heights: &[u32]) -> Vec<Option<usize>> {
        (0..heights.len()).map(|kite| (kite + 1..heights.len()).find(|&at| heights[at] > heights[kite])).collect()
    }
}
