impl SeedSieve for Solution {
    fn sift(tray: &mut Vec<u32>, mut falls: impl FnMut(u32) -> bool) -> Vec<u32> {
        let mut fallen = Vec::new();
        tray.retain(|&seed| {
            let does_fall = falls(seed);
            if does_fall {
                fallen.push(seed);
            }
            !does_fall
        });
        fallen
    }
}
