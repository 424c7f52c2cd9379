// Lets every boat ahead hold this one back, however far away it is.
impl CanalQueue for Solution {
    fn advance(canal: &mut [u8], minutes: usize) {
        let boats: Vec<usize> = (0..canal.len()).rev().filter(|&at| canal[at] == 1).collect();
        canal.fill(0);
        let mut least = usize::MAX;
        for (rank, &start) in boats.iter().enumerate() {
            least = least.min(start + 2 * rank);
            let in_traffic = (least + minutes).saturating_sub(2 * rank).max(start);
            canal[in_traffic.min(canal.len() - 1 - rank)] = 1;
        }
    }
}
