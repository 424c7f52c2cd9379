// Walks the whole new train to add each wagon.
impl GoodsTrain for Solution {
    fn uncouple(head: Option<Box<ListNode>>, least: i32) -> Option<Box<ListNode>> {
        let mut train: Option<Box<ListNode>> = None;
        let mut rest = head;
        while let Some(mut wagon) = rest {
            rest = wagon.next.take();
            if wagon.val >= least {
                let mut tail = &mut train;
                while let Some(ahead) = tail {
                    tail = &mut ahead.next;
                }
                *tail = Some(wagon);
            }
        }
        train
    }
}
