// Sweeps the strips in the order given.
impl MownVerge for Solution {
    fn mown_length(strips: &[(u32, u32)]) -> u32 {
        let (mut reached, mut mown) = (0, 0);
        for &(from, to) in strips {
            if to > reached {
                mown += to - from.max(reached);
                reached = to;
            }
        }
        mown
    }
}
