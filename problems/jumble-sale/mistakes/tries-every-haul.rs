// Recurses on buying and on leaving each item, and remembers nothing.
impl JumbleSale for Solution {
    fn best_haul(purse: usize, items: &[(usize, u32)]) -> u64 {
        let Some((&(price, worth), others)) = items.split_first() else { return 0 };
        let without = Self::best_haul(purse, others);
        if price > purse { without } else { without.max(u64::from(worth) + Self::best_haul(purse - price, others)) }
    }
}
