// Tracks each kind of box by itself.
impl PackingList for Solution {
    fn first_fault(list: &str) -> Option<usize> {
        let mut open = [Vec::new(), Vec::new(), Vec::new()];
        for (at, step) in list.chars().enumerate() {
            if let Some(kind) = "([{".find(step) {
                open[kind].push(at);
            } else if open[")]}".find(step).unwrap()].pop().is_none() {
                return Some(at);
            }
        }
        open.into_iter().flatten().min()
    }
}
