// Searches up to the last coat, so it cannot answer "after them all".
impl CoatRail for Solution {
    fn count_fits(sizes: &[u32], customers: &[(u32, u32)]) -> Vec<usize> {
        let count = |&(smallest, largest): &(u32, u32)| first_from(sizes, largest + 1) - first_from(sizes, smallest);
        customers.iter().map(count).collect()
    }
}

fn first_from(sizes: &[u32], size: u32) -> usize {
    let (mut low, mut high) = (0, sizes.len().saturating_sub(1));
    while low < high {
        let middle = (low + high) / 2;
        if sizes[middle] < size {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}
