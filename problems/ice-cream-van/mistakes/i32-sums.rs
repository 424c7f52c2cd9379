// Adds up the positions in 32 bits.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl IceCreamVan for Solution {
    fn least_walking(children: &[i32]) -> Vec<u64> {
        let mut lower = BinaryHeap::new();
        let mut upper = BinaryHeap::new();
        let (mut lower_sum, mut upper_sum) = (0_i32, 0_i32);
        let mut totals = Vec::new();
        for &child in children {
            lower.push(child);
            let largest = lower.pop().expect("one was just pushed");
            lower_sum += child - largest;
            upper.push(Reverse(largest));
            upper_sum += largest;

            let mut median = 0;
            if upper.len() > lower.len() {
                median = upper.pop().expect("one was just pushed").0;
                upper_sum -= median;
                lower.push(median);
                lower_sum += median;
            }
            totals.push((upper_sum - (lower_sum - median)) as u64);
        }
        totals
    }
}
