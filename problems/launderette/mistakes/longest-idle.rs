// Keeps one heap, and so takes the machine that came free first.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl Launderette for Solution {
    fn assign(machines: usize, customers: &[(u32, u32)]) -> Vec<usize> {
        let mut finishes: BinaryHeap<_> = (0..machines).map(|machine| Reverse((0, machine))).collect();
        let mut used = Vec::new();
        for &(arrival, minutes) in customers {
            let Reverse((finish, machine)) = finishes.pop().unwrap();
            finishes.push(Reverse((u64::from(arrival).max(finish) + u64::from(minutes), machine)));
            used.push(machine);
        }
        used
    }
}
