impl MirrorBunting for Solution {
    fn count_mirrors(flags: &str) -> u64 {
        const COLOURS: usize = 12;
        // A mask has a bit for each colour that has come an odd number of times. This counts the prefixes with each.
        let mut prefixes = vec![0u64; 1 << COLOURS];
        let mut mask = 0;
        let mut mirrors = 0;
        for flag in flags.bytes() {
            prefixes[mask] += 1;
            mask ^= 1 << (flag - b'a');
            mirrors += prefixes[mask];
            mirrors += (0..COLOURS).map(|middle| prefixes[mask ^ (1 << middle)]).sum::<u64>();
        }
        mirrors
    }
}
