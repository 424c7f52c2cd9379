impl FacingPosts for Solution {
    fn least_offset(north: &[i32], south: &[i32]) -> u32 {
        let (mut n, mut s) = (0, 0);
        let mut least = u32::MAX;
        while n < north.len() && s < south.len() {
            least = least.min(north[n].abs_diff(south[s]));
            // The post further upstream can only do worse with later partners.
            if north[n] < south[s] {
                n += 1;
            } else {
                s += 1;
            }
        }
        least
    }
}
