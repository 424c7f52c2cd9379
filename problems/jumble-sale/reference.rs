impl JumbleSale for Solution {
    fn best_haul(purse: usize, items: &[(usize, u32)]) -> u64 {
        let mut best = vec![0_u64; purse + 1];
        for &(price, worth) in items {
            // Going down, the smaller sums do not yet include this item.
            for money in (price..=purse).rev() {
                best[money] = best[money].max(best[money - price] + u64::from(worth));
            }
        }
        best[purse]
    }
}
