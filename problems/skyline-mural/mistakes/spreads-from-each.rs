// Walks outward from every house.
impl SkylineMural for Solution {
    fn largest_mural(heights: &[u32]) -> u64 {
        let area_at = |at: usize| {
            let is_high_enough = |house: &&u32| **house >= heights[at];
            let width = heights[..at].iter().rev().take_while(is_high_enough).count()
                + heights[at..].iter().take_while(is_high_enough).count();
            width as u64 * u64::from(heights[at])
        };
        (0..heights.len()).map(area_at).max().unwrap()
    }
}
