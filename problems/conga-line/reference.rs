impl CongaLine for Solution {
    fn turn_groups(head: Option<Box<ListNode>>, size: usize) -> Option<Box<ListNode>> {
        let groups = length(&head) / size;
        let mut rest = head;
        let mut line = None;
        // The empty link at the end of the new line.
        let mut tail = &mut line;
        for _ in 0..groups {
            // Each dancer goes in ahead of the others of the group.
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
