// Pays for the highest wind of a route, and not for climbing again after a dip.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl BalloonPost for Solution {
    fn least_fuel(towns: usize, winds: &[(usize, usize, u32)]) -> u64 {
        let mut leaving = vec![Vec::new(); towns];
        for &(from, to, height) in winds {
            leaving[from].push((to, height));
        }
        let mut done = vec![false; towns];
        let mut queue = BinaryHeap::from([(Reverse(0), 0)]);
        while let Some((Reverse(peak), town)) = queue.pop() {
            if town == towns - 1 {
                return u64::from(peak);
            }
            if !std::mem::replace(&mut done[town], true) {
                queue.extend(leaving[town].iter().map(|&(to, height)| (Reverse(height.max(peak)), to)));
            }
        }
        unreachable!("the last town can always be reached")
    }
}
