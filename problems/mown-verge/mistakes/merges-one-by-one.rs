// Compares each strip with every separate stretch so far.
impl MownVerge for Solution {
    fn mown_length(strips: &[(u32, u32)]) -> u32 {
        let mut stretches: Vec<(u32, u32)> = Vec::new();
        for &(mut from, mut to) in strips {
            stretches.retain(|&(start, end)| {
                let is_apart = end < from || to < start;
                if !is_apart {
                    (from, to) = (from.min(start), to.max(end));
                }
                is_apart
            });
            stretches.push((from, to));
        }
        stretches.iter().map(|(from, to)| to - from).sum()
    }
}
