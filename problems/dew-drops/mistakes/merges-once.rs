// Never checks a merged drop against the one before it.
impl DewDrops for Solution {
    fn settle(head: Option<Box<ListNode>>) -> Option<Box<ListNode>> {
        let mut settled: Option<Box<ListNode>> = None;
        let mut rest = head;
        while let Some(mut bead) = rest {
            rest = bead.next.take();
            if let Some(before) = settled.take_if(|before| before.val < bead.val) {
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
