// Reads the sizes at a road's ends, not at their leaders.
fn leader(parent: &[usize], mut farm: usize) -> usize {
    while parent[farm] != farm {
        farm = parent[farm];
    }
    farm
}

impl FloodSeason for Solution {
    fn pairs_in_touch(farms: usize, roads: &[(usize, usize)]) -> Vec<u64> {
        let mut parent: Vec<usize> = (0..farms).collect();
        let mut size = vec![1_u64; farms];
        let mut pairs = 0;
        let mut answers = vec![0; roads.len()];
        for (road, &(a, b)) in roads.iter().enumerate().rev() {
            answers[road] = pairs;
            let gained = size[a] * size[b];
            let (a, b) = (leader(&parent, a), leader(&parent, b));
            if a != b {
                pairs += gained;
                let (small, large) = if size[a] < size[b] { (a, b) } else { (b, a) };
                parent[small] = large;
                size[large] += size[small];
            }
        }
        answers
    }
}
