// Compares each tray with all the smaller ones.
impl NestingTrays for Solution {
    fn tallest_nest(trays: &[(u32, u32)]) -> usize {
        let mut trays: Vec<_> = trays.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        trays.sort_unstable();
        let mut tallest = vec![1; trays.len()];
        for outer in 0..trays.len() {
            for inner in 0..outer {
                if trays[inner].0 < trays[outer].0 && trays[inner].1 < trays[outer].1 {
                    tallest[outer] = tallest[outer].max(tallest[inner] + 1);
                }
            }
        }
        tallest.into_iter().max().unwrap()
    }
}
