// Counts all the remaining dancers before each group.
impl CongaLine for Solution {
    fn turn_groups(head: Option<Box<ListNode>>, size: usize) -> Option<Box<ListNode>> {
        let mut rest = head;
        let mut line = None;
        let mut tail = &mut line;
        while length(&rest) / size > 0 {
            for _ in 0..size {
                let mut dancer = rest.expect("the group is full");
                rest = std::mem::replace(&mut dancer.next, tail.take());
                *tail = Some(dancer);
            }
            while let Some(dancer) = tail {
                tail = &mut dancer.next;
            }
        }
        *tail = rest;
        line
    }
}

fn length(head: &Option<Box<ListNode>>) -> usize {
    std::iter::successors(head.as_deref(), |dancer| dancer.next.as_deref()).count()
}
