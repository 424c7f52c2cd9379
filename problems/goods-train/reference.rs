impl GoodsTrain for Solution {
    fn uncouple(head: Option<Box<ListNode>>, least: i32) -> Option<Box<ListNode>> {
        let mut train = None;
        // The empty link at the end of the new train.
        let mut tail = &mut train;
        let mut rest = head;
        while let Some(mut wagon) = rest {
            rest = wagon.next.take();
            if wagon.val >= least {
                tail = &mut tail.insert(wagon).next;
            }
        }
        train
    }
}
