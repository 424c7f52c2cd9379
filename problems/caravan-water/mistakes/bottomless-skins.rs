// Buys every litre at the lowest price so far.
impl CaravanWater for Solution {
    fn least_cost(capacity: u32, stages: &[(u32, u32)]) -> Option<u64> {
        let mut cheapest = u32::MAX;
        let mut cost = 0;
        for &(price, miles) in stages {
            if miles > capacity {
                return None;
            }
            cheapest = cheapest.min(price);
            cost += u64::from(cheapest) * u64::from(miles);
        }
        Some(cost)
    }
}
