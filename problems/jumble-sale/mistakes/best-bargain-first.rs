// Buys in order of worth for each penny.
impl JumbleSale for Solution {
    fn best_haul(purse: usize, items: &[(usize, u32)]) -> u64 {
        let mut items = items.to_vec();
        items.sort_by(|a, b| (u64::from(b.1) * a.0 as u64).cmp(&(u64::from(a.1) * b.0 as u64)));
        let (mut left, mut total) = (purse, 0);
        for (price, worth) in items {
            if price <= left {
                left -= price;
                total += u64::from(worth);
            }
        }
        total
    }
}
