// Adds each wagon at the front.
impl GoodsTrain for Solution {
    fn uncouple(head: Option<Box<ListNode>>, least: i32) -> Option<Box<ListNode>> {
        let mut train = None;
        let mut rest = head;
        while let Some(mut wagon) = rest {
            rest = wagon.next.take();
            if wagon.val >= least {
                wagon.next = train;
                train = Some(wagon);
            }
        }
        train
    }
}
