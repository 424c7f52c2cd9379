// Fills the skins at every oasis, short of what the journey needs.
impl CaravanWater for Solution {
    fn least_cost(capacity: u32, stages: &[(u32, u32)]) -> Option<u64> {
        let mut to_go: u64 = stages.iter().map(|&(_, miles)| u64::from(miles)).sum();
        let (mut held, mut cost) = (0, 0);
        for &(price, miles) in stages {
            let wanted = to_go.min(capacity.into());
            cost += (wanted - held) * u64::from(price);
            held = wanted.checked_sub(miles.into())?;
            to_go -= u64::from(miles);
        }
        Some(cost)
    }
}
