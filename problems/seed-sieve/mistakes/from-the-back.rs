// Goes from the last seed to the first.
impl SeedSieve for Solution {
    fn sift(tray: &mut Vec<u32>, mut falls: impl FnMut(u32) -> bool) -> Vec<u32> {
        let (mut fallen, mut kept): (Vec<u32>, Vec<u32>) = tray.iter().rev().partition(|&&seed| falls(seed));
        fallen.reverse();
        kept.reverse();
        *tray = kept;
        fallen
    }
}
