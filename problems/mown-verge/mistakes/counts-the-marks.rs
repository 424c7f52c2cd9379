// Counts the marks that are mown, not the metres between them.
impl MownVerge for Solution {
    fn mown_length(strips: &[(u32, u32)]) -> u32 {
        let mut strips = strips.to_vec();
        strips.sort_unstable();
        let (mut reached, mut mown) = (0, 0);
        for (from, to) in strips {
            if to + 1 > reached {
                mown += to + 1 - from.max(reached);
                reached = to + 1;
            }
        }
        mown
    }
}
