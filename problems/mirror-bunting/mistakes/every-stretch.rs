// Tests every stretch.
impl MirrorBunting for Solution {
    fn count_mirrors(flags: &str) -> u64 {
        let mut mirrors = 0;
        for start in 0..flags.len() {
            let mut mask = 0u32;
            for flag in flags[start..].bytes() {
                mask ^= 1 << (flag - b'a');
                mirrors += u64::from(mask.count_ones() <= 1);
            }
        }
        mirrors
    }
}
