// Passes over a machine that finishes just now, if another is free.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl Launderette for Solution {
    fn assign(machines: usize, customers: &[(u32, u32)]) -> Vec<usize> {
        let mut free: BinaryHeap<_> = (0..machines).map(Reverse).collect();
        let mut busy: BinaryHeap<Reverse<(u64, usize)>> = BinaryHeap::new();
        let mut now = 0;
        let mut used = Vec::new();
        for &(arrival, minutes) in customers {
            now = now.max(u64::from(arrival));
            if free.is_empty() {
                let Reverse((finish, _)) = busy.peek().expect("a machine that is not free is busy");
                now = now.max(*finish);
            }
            while let Some(&Reverse((finish, machine))) = busy.peek() {
                if finish >= now && !free.is_empty() {
                    break;
                }
                busy.pop();
                free.push(Reverse(machine));
            }
            let Reverse(machine) = free.pop().expect("the customer has waited for one");
            busy.push(Reverse((now + u64::from(minutes), machine)));
            used.push(machine);
        }
        used
    }
}
