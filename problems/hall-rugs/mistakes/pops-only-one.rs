// Removes at most one ended rug at each mark.
use std::collections::BinaryHeap;

impl HallRugs for Solution {
    fn showing(rugs: &[(u32, u32)]) -> Vec<u32> {
        let mut marks: Vec<u32> = rugs.iter().flat_map(|&(from, to)| [from, to]).collect();
        marks.sort_unstable();
        marks.dedup();
        let mut starts: Vec<(u32, usize)> = rugs.iter().enumerate().map(|(rug, &(from, _))| (from, rug)).collect();
        starts.sort_unstable();
        let mut starts = starts.into_iter().peekable();

        let mut begun = BinaryHeap::new();
        let mut lengths = vec![0; rugs.len()];
        for stretch in marks.windows(2) {
            let (here, next) = (stretch[0], stretch[1]);
            while let Some((_, rug)) = starts.next_if(|&(from, _)| from == here) {
                begun.push(rug);
            }
            if begun.peek().is_some_and(|&rug| rugs[rug].1 <= here) {
                begun.pop();
            }
            if let Some(&top) = begun.peek() {
                lengths[top] += next - here;
            }
        }
        lengths
    }
}
