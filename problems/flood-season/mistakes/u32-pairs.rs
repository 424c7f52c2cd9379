// Counts the pairs in 32 bits.
fn leader(parent: &[usize], mut farm: usize) -> usize {
    while parent[farm] != farm {
        farm = parent[farm];
    }
    farm
}

impl FloodSeason for Solution {
    fn pairs_in_touch(farms: usize, roads: &[(usize, usize)]) -> Vec<u64> {
        let mut parent: Vec<usize> = (0..farms).collect();
        let mut size = vec![1_u32; farms];
        let mut pairs = 0;
        let mut answers = vec![0; roads.len()];
        for (road, &(a, b)) in roads.iter().enumerate().rev() {
            answers[road] = u64::from(pairs);
            let (a, b) = (leader(&parent, a), leader(&parent, b));
            if a != b {
                pairs += size[a] * size[b];
                let (small, large) = if size[a] < size[b] { (a, b) } else { (b, a) };
                parent[small] = large;
                size[large] += size[small];
            }
        }
        answers
    }
}
