// Adds each child to the smaller half, wherever the child is.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl IceCreamVan for Solution {
    fn least_walking(children: &[i32]) -> Vec<u64> {
        let mut lower = BinaryHeap::new();
        let mut upper = BinaryHeap::new();
        let (mut lower_sum, mut upper_sum) = (0_i64, 0_i64);
        let mut totals = Vec::new();
        for &child in children {
            let child = i64::from(child);
            if lower.len() == upper.len() {
                lower.push(child);
                lower_sum += child;
            } else {
                upper.push(Reverse(child));
                upper_sum += child;
            }
            let median = if lower.len() > upper.len() { *lower.peek().unwrap() } else { 0 };
            totals.push(upper_sum.abs_diff(lower_sum - median));
        }
        totals
    }
}
