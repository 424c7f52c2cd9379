impl SkylineMural for Solution {
    fn largest_mural(heights: &[u32]) -> u64 {
        // The start and height of each mural that can still grow, lowest first.
        let mut growing: Vec<(usize, u32)> = Vec::new();
        let mut largest = 0;
        // An empty plot after the terrace ends them all.
        for (at, &house) in heights.iter().chain(&[0]).enumerate() {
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
