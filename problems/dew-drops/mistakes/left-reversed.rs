// Returns the stack as it is, last drop first.
impl DewDrops for Solution {
    fn settle(head: Option<Box<ListNode>>) -> Option<Box<ListNode>> {
        let mut settled: Option<Box<ListNode>> = None;
        let mut rest = head;
        while let Some(mut bead) = rest {
            rest = bead.next.take();
            while let Some(before) = settled.take_if(|before| before.val < bead.val) {
                bead.val += before.val;
                settled = before.next;
            }
            bead.next = settled;
            settled = Some(bead);
        }
        settled
    }
}
