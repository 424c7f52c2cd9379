impl MownVerge for Solution {
    fn mown_length(strips: &[(u32, u32)]) -> u32 {
        let mut strips = strips.to_vec();
        strips.sort_unstable();
        let (mut reached, mut mown) = (0, 0);
        for (from, to) in strips {
            if to > reached {
                mown += to - from.max(reached);
                reached = to;
            }
        }
        mown
    }
}
