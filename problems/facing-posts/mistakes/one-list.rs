// Sorts both banks together, and compares neighbours.
impl FacingPosts for Solution {
    fn least_offset(north: &[i32], south: &[i32]) -> u32 {
        let mut posts = [north, south].concat();
        posts.sort();
        posts.windows(2).map(|pair| pair[0].abs_diff(pair[1])).min().unwrap()
    }
}
