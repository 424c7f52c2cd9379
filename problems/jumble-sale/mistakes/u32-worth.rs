// Adds up the worth in 32 bits.
impl JumbleSale for Solution {
    fn best_haul(purse: usize, items: &[(usize, u32)]) -> u64 {
        let mut best = vec![0_u32; purse + 1];
        for &(price, worth) in items {
            for money in (price..=purse).rev() {
                best[money] = best[money].max(best[money - price] + worth);
            }
        }
        u64::from(best[purse])
    }
}
