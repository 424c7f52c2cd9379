impl CoatRail for Solution {
    fn count_fits(sizes: &[u32], customers: &[(u32, u32)]) -> Vec<usize> {
        let count = |&(smallest, largest): &(u32, u32)| {
            let too_small = sizes.partition_point(|&size| size < smallest);
            let not_too_large = sizes.partition_point(|&size| size <= largest);
            not_too_large - too_small
        };
        customers.iter().map(count).collect()
    }
}
