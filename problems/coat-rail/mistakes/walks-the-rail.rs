// Looks at every coat for every customer.
impl CoatRail for Solution {
    fn count_fits(sizes: &[u32], customers: &[(u32, u32)]) -> Vec<usize> {
        customers
            .iter()
            .map(|&(smallest, largest)| sizes.iter().filter(|&&size| smallest <= size && size <= largest).count())
            .collect()
    }
}
