use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl IceCreamVan for Solution {
    fn least_walking(children: &[i32]) -> Vec<u64> {
        let mut lower = BinaryHeap::new();
        let mut upper = BinaryHeap::new();
        let (mut lower_sum, mut upper_sum) = (0_i64, 0_i64);
        let mut totals = Vec::new();
        for &child in children {
            // Passing through the lower half keeps all of that half below all of the upper.
            lower.push(i64::from(child));
            let largest = lower.pop().expect("one was just pushed");
            lower_sum += i64::from(child) - largest;
            upper.push(Reverse(largest));
            upper_sum += largest;

            let mut median = 0;
            if upper.len() > lower.len() {
                median = upper.pop().expect("one was just pushed").0;
                upper_sum -= median;
                lower.push(median);
                lower_sum += median;
            }
            // With an odd count, the child in the middle walks nowhere.
            totals.push((upper_sum - (lower_sum - median)) as u64);
        }
        totals
    }
}
