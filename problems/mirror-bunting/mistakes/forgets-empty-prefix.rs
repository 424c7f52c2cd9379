// Never counts the prefix with no flags.
impl MirrorBunting for Solution {
    fn count_mirrors(flags: &str) -> u64 {
        const COLOURS: usize = 12;
        let mut prefixes = vec![0u64; 1 << COLOURS];
        let mut mask = 0;
        let mut mirrors = 0;
        for flag in flags.bytes() {
            mask ^= 1 << (flag - b'a');
            mirrors += prefixes[mask];
            mirrors += (0..COLOURS).map(|middle| prefixes[mask ^ (1 << middle)]).sum::<u64>();
            prefixes[mask] += 1;
        }
        mirrors
    }
}
