// Moves on to the next pair whenever this one does not fit.
impl SkateHire for Solution {
    fn most_skaters(feet: &[u32], skates: &[u32], slack: u32) -> usize {
        let (mut feet, mut skates) = (feet.to_vec(), skates.to_vec());
        feet.sort_unstable();
        skates.sort_unstable();
        let (mut child, mut pair, mut skating) = (0, 0, 0);
        while child < feet.len() && pair < skates.len() {
            if skates[pair] < feet[child] || skates[pair] > feet[child] + slack {
                pair += 1;
            } else {
                skating += 1;
                child += 1;
                pair += 1;
            }
        }
        skating
    }
}
