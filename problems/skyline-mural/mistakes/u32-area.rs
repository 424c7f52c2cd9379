// Multiplies in 32 bits.
impl SkylineMural for Solution {
    fn largest_mural(heights: &[u32]) -> u64 {
        let mut growing: Vec<(usize, u32)> = Vec::new();
        let mut largest = 0;
        for (at, &house) in heights.iter().chain(&[0]).enumerate() {
            let mut from = at;
            while let Some(&(start, height)) = growing.last().filter(|(_, height)| *height >= house) {
                growing.pop();
                largest = largest.max(u64::from((at - start) as u32 * height));
                from = start;
            }
            growing.push((from, house));
        }
        largest
    }
}
