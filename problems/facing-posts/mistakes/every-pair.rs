// Tries every pair.
impl FacingPosts for Solution {
    fn least_offset(north: &[i32], south: &[i32]) -> u32 {
        north.iter().map(|a| south.iter().map(|&b| a.abs_diff(b)).min().unwrap()).min().unwrap()
    }
}
