impl DewDrops for Solution {
    fn settle(head: Option<Box<ListNode>>) -> Option<Box<ListNode>> {
        // The drops that have settled so far, as a list in reverse: its head is the nearest to the next drop.
        let mut settled: Option<Box<ListNode>> = None;
        let mut rest = head;
        while let Some(mut bead) = rest {
            rest = bead.next.take();
            // Each merge makes the drop heavier, so it may go on to swallow the one before.
            while let Some(before) = settled.take_if(|before| before.val < bead.val) {
                bead.val += before.val;
                settled = before.next;
            }
            bead.next = settled;
            settled = Some(bead);
        }
        let mut thread = None;
        while let Some(mut bead) = settled {
            settled = std::mem::replace(&mut bead.next, thread);
            thread = Some(bead);
        }
        thread
    }
}
