// Never looks at what is left open.
impl PackingList for Solution {
    fn first_fault(list: &str) -> Option<usize> {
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
        None
    }
}
