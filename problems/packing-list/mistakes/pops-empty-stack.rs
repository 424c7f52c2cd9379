// Assumes that a box is open at every closing step.
impl PackingList for Solution {
    fn first_fault(list: &str) -> Option<usize> {
        let mut open = Vec::new();
        for (at, step) in list.chars().enumerate() {
            match step {
                '(' => open.push((at, ')')),
                '[' => open.push((at, ']')),
                '{' => open.push((at, '}')),
                _ => {
                    if open.pop().unwrap().1 != step {
                        return Some(at);
                    }
                }
            }
        }
        open.first().map(|&(at, _)| at)
    }
}
