// Compares only posts with the same index.
impl FacingPosts for Solution {
    fn least_offset(north: &[i32], south: &[i32]) -> u32 {
        north.iter().zip(south).map(|(a, &b)| a.abs_diff(b)).min().unwrap()
    }
}
