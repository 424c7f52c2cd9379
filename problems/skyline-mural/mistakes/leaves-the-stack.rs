// Never measures the murals that reach the last house.
impl SkylineMural for Solution {
    fn largest_mural(heights: &[u32]) -> u64 {
        let mut growing: Vec<(usize, u32)> = Vec::new();
        let mut largest = 0;
        for (at, &house) in heights.iter().enumerate() {
            let mut from = at;
            while let Some(&(start, height)) = growing.last().filter(|(_, height)| *height >= house) {
                growing.pop();
                largest = largest.max((at - start) as u64 * u64::from(height));
                from = start;
            }
            growing.push((from, house));
        }
        largest
    }
}
