// Looks through the skates from the smallest for every child.
impl SkateHire for Solution {
    fn most_skaters(feet: &[u32], skates: &[u32], slack: u32) -> usize {
        let (mut feet, mut skates) = (feet.to_vec(), skates.to_vec());
        feet.sort_unstable();
        skates.sort_unstable();
        let mut taken = vec![false; skates.len()];
        let mut skating = 0;
        for size in feet {
            let fit = (0..skates.len()).find(|&pair| !taken[pair] && (size..=size + slack).contains(&skates[pair]));
            if let Some(pair) = fit {
                taken[pair] = true;
                skating += 1;
            }
        }
        skating
    }
}
