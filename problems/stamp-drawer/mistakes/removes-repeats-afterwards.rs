// Tries equal stamps in every combination, and lets a set drop the repeats.
use std::collections::HashSet;

fn choose(stamps: &[u32], owed: u32, chosen: &mut Vec<u32>, found: &mut HashSet<Vec<u32>>) {
    if owed == 0 {
        found.insert(chosen.clone());
        return;
    }
    for (place, &stamp) in stamps.iter().enumerate() {
        if stamp > owed {
            break;
        }
        chosen.push(stamp);
        choose(&stamps[place + 1..], owed - stamp, chosen, found);
        chosen.pop();
    }
}

impl StampDrawer for Solution {
    fn ways_to_pay(stamps: &[u32], postage: u32) -> Vec<Vec<u32>> {
        let mut stamps = stamps.to_vec();
        stamps.sort_unstable();
        let mut found = HashSet::new();
        choose(&stamps, postage, &mut Vec::new(), &mut found);
        found.into_iter().collect()
    }
}
