// Shifts the rest of the tray for each seed that falls.
impl SeedSieve for Solution {
    fn sift(tray: &mut Vec<u32>, mut falls: impl FnMut(u32) -> bool) -> Vec<u32> {
        let mut fallen = Vec::new();
        let mut at = 0;
        while at < tray.len() {
            if falls(tray[at]) {
                fallen.push(tray.remove(at));
            } else {
                at += 1;
            }
        }
        fallen
    }
}
