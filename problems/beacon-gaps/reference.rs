impl BeaconGaps for Solution {
    fn kth_gap(beacons: &[u32], k: u64) -> u32 {
        let mut sorted = beacons.to_vec();
        sorted.sort_unstable();
        let (mut low, mut high) = (0, sorted[sorted.len() - 1] - sorted[0]);
        while low < high {
            let middle = (low + high) / 2;
            if pairs_within(&sorted, middle) >= k {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        low
    }
}

fn pairs_within(sorted: &[u32], gap: u32) -> u64 {
    let mut start = 0;
    let mut pairs = 0;
    for (end, &position) in sorted.iter().enumerate() {
        while position - sorted[start] > gap {
            start += 1;
        }
        pairs += (end - start) as u64;
    }
    pairs
}
