// Goes through the sorted trays, and takes each that fits.
impl NestingTrays for Solution {
    fn tallest_nest(trays: &[(u32, u32)]) -> usize {
        let mut trays: Vec<_> = trays.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
        trays.sort_unstable();
        let (mut outer, mut count) = ((0, 0), 0);
        for tray in trays {
            if outer.0 < tray.0 && outer.1 < tray.1 {
                outer = tray;
                count += 1;
            }
        }
        count
    }
}
