// Looks only at the wagon after the current one.
impl GoodsTrain for Solution {
    fn uncouple(head: Option<Box<ListNode>>, least: i32) -> Option<Box<ListNode>> {
        let mut first = head?;
        let mut rest = first.next.take();
        let mut tail = &mut first.next;
        while let Some(mut wagon) = rest {
            rest = wagon.next.take();
            if wagon.val >= least {
                tail = &mut tail.insert(wagon).next;
            }
        }
        Some(first)
    }
}
