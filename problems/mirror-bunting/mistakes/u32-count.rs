// Counts in 32 bits.
impl MirrorBunting for Solution {
    fn count_mirrors(flags: &str) -> u64 {
        const COLOURS: usize = 12;
        let mut prefixes = vec![0u32; 1 << COLOURS];
        let mut mask = 0;
        let mut mirrors = 0;
        for flag in flags.bytes() {
            prefixes[mask] += 1;
            mask ^= 1 << (flag - b'a');
            mirrors += prefixes[mask];
            mirrors += (0..COLOURS).map(|middle| prefixes[mask ^ (1 << middle)]).sum::<u32>();
        }
        u64::from(mirrors)
    }
}
