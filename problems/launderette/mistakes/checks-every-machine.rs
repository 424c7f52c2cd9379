// Looks at every machine for every customer.
impl Launderette for Solution {
    fn assign(machines: usize, customers: &[(u32, u32)]) -> Vec<usize> {
        let mut finishes = vec![0; machines];
        let mut used = Vec::new();
        for &(arrival, minutes) in customers {
            let arrival = u64::from(arrival);
            let machine = (0..machines).min_by_key(|&machine| arrival.max(finishes[machine])).unwrap();
            finishes[machine] = arrival.max(finishes[machine]) + u64::from(minutes);
            used.push(machine);
        }
        used
    }
}
