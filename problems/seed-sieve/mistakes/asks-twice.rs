// Asks once to collect the seeds, and again to remove them.
impl SeedSieve for Solution {
    fn sift(tray: &mut Vec<u32>, mut falls: impl FnMut(u32) -> bool) -> Vec<u32> {
        let fallen = tray.iter().copied().filter(|&seed| falls(seed)).collect();
        tray.retain(|&seed| !falls(seed));
        fallen
    }
}
