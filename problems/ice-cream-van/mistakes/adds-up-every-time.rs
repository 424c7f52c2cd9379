// Keeps the children sorted, and adds up all their walks for each answer.
impl IceCreamVan for Solution {
    fn least_walking(children: &[i32]) -> Vec<u64> {
        let mut sorted = Vec::new();
        let mut totals = Vec::new();
        for &child in children {
            sorted.insert(sorted.partition_point(|&other| other < child), child);
            let van = sorted[sorted.len() / 2];
            totals.push(sorted.iter().map(|child| u64::from(child.abs_diff(van))).sum());
        }
        totals
    }
}
