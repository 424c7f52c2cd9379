// Takes whichever equal coat `binary_search` finds.
impl CoatRail for Solution {
    fn count_fits(sizes: &[u32], customers: &[(u32, u32)]) -> Vec<usize> {
        let count = |&(smallest, largest): &(u32, u32)| {
            let too_small = sizes.binary_search(&smallest).unwrap_or_else(|at| at);
            let not_too_large = sizes.binary_search(&largest).map_or_else(|at| at, |at| at + 1);
            not_too_large - too_small
        };
        customers.iter().map(count).collect()
    }
}
