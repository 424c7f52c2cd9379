impl PackingList for Solution {
    fn first_fault(list: &str) -> Option<usize> {
        // The index of each open box, and the step that would close it.
        let mut open = Vec::new();
        for (at, step) in list.chars().enumerate() {
            match step {
                '(' => open.push((at, ')')),
                '[' => open.push((at, ']')),
                '{' => open.push((at, '}')),
                _ => match open.pop() {
                    Some((_, closer)) if closer == step => {}
                    _ => return Some(at),
                },
            }
        }
        open.first().map(|&(at, _)| at)
    }
}
