// Parks at the mean position.
impl IceCreamVan for Solution {
    fn least_walking(children: &[i32]) -> Vec<u64> {
        let mut sum = 0;
        let mut totals = Vec::new();
        for (last, &child) in children.iter().enumerate() {
            sum += i64::from(child);
            let van = sum / (last as i64 + 1);
            totals.push(children[..=last].iter().map(|&child| van.abs_diff(child.into())).sum());
        }
        totals
    }
}
