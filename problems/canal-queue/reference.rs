use std::collections::VecDeque;

impl CanalQueue for Solution {
    fn advance(canal: &mut [u8], minutes: usize) {
        let boats: Vec<usize> = (0..canal.len()).rev().filter(|&at| canal[at] == 1).collect();
        canal.fill(0);
        // A boat j places ahead holds this one to its own start + minutes - 2j, if j <= minutes.
        // With start + 2 * rank as the key, that is a minimum over a sliding window of ranks.
        let key = |rank: usize| boats[rank] + 2 * rank;
        let mut window = VecDeque::new();
        for rank in 0..boats.len() {
            while window.back().is_some_and(|&ahead| key(ahead) >= key(rank)) {
                window.pop_back();
            }
            window.push_back(rank);
            if rank - window[0] > minutes {
                window.pop_front();
            }
            let in_traffic = key(window[0]) + minutes - 2 * rank;
            let at_gate = canal.len() - 1 - rank;
            canal[in_traffic.min(at_gate)] = 1;
        }
    }
}
