// Keeps only the cheapest arrival in each town, whatever its height.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl BalloonPost for Solution {
    fn least_fuel(towns: usize, winds: &[(usize, usize, u32)]) -> u64 {
        let mut leaving = vec![Vec::new(); towns];
        for &(from, to, height) in winds {
            leaving[from].push((to, height));
        }
        let mut done = vec![false; towns];
        let mut queue = BinaryHeap::from([(Reverse(0), 0_u32, 0)]);
        while let Some((Reverse(fuel), height, town)) = queue.pop() {
            if town == towns - 1 {
                return fuel;
            }
            if !std::mem::replace(&mut done[town], true) {
                for &(to, next) in &leaving[town] {
                    queue.push((Reverse(fuel + u64::from(next.saturating_sub(height))), next, to));
                }
            }
        }
        unreachable!("the last town can always be reached")
    }
}
