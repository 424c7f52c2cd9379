// Writes each rug into all the stretches that it covers.
impl HallRugs for Solution {
    fn showing(rugs: &[(u32, u32)]) -> Vec<u32> {
        let mut marks: Vec<u32> = rugs.iter().flat_map(|&(from, to)| [from, to]).collect();
        marks.sort_unstable();
        marks.dedup();
        let place = |mark: u32| marks.partition_point(|&other| other < mark);
        let mut tops = vec![None; marks.len()];
        for (rug, &(from, to)) in rugs.iter().enumerate() {
            tops[place(from)..place(to)].fill(Some(rug));
        }
        let mut lengths = vec![0; rugs.len()];
        for (stretch, top) in marks.windows(2).zip(tops) {
            if let Some(rug) = top {
                lengths[rug] += stretch[1] - stretch[0];
            }
        }
        lengths
    }
}
