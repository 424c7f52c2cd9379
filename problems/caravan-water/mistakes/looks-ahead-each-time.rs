// Searches ahead for cheaper water from every oasis.
impl CaravanWater for Solution {
    fn least_cost(capacity: u32, stages: &[(u32, u32)]) -> Option<u64> {
        let capacity = u64::from(capacity);
        let (mut held, mut cost) = (0, 0);
        for (here, &(price, miles)) in stages.iter().enumerate() {
            let mut wanted = 0;
            for &(ahead, miles) in &stages[here..] {
                if ahead < price || wanted >= capacity {
                    break;
                }
                wanted += u64::from(miles);
            }
            let bought = wanted.min(capacity).saturating_sub(held);
            cost += bought * u64::from(price);
            held = (held + bought).checked_sub(miles.into())?;
        }
        Some(cost)
    }
}
