// Subtracts the halves, though one of them holds a child more.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl IceCreamVan for Solution {
    fn least_walking(children: &[i32]) -> Vec<u64> {
        let mut lower = BinaryHeap::new();
        let mut upper = BinaryHeap::new();
        let (mut lower_sum, mut upper_sum) = (0_i64, 0_i64);
        let mut totals = Vec::new();
        for &child in children {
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
            totals.push(upper_sum.abs_diff(lower_sum));
        }
        totals
    }
}
