// Fills each gap with the last seed.
impl SeedSieve for Solution {
    fn sift(tray: &mut Vec<u32>, mut falls: impl FnMut(u32) -> bool) -> Vec<u32> {
        let mut fallen = Vec::new();
        let mut at = 0;
        while at < tray.len() {
            if falls(tray[at]) {
                fallen.push(tray.swap_remove(at));
            } else {
                at += 1;
            }
        }
        fallen
    }
}
