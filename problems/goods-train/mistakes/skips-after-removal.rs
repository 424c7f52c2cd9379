// Steps on after a removal, past a wagon that it has not looked at.
impl GoodsTrain for Solution {
    fn uncouple(head: Option<Box<ListNode>>, least: i32) -> Option<Box<ListNode>> {
        let mut train = head;
        let mut link = &mut train;
        loop {
            if let Some(light) = link.take_if(|wagon| wagon.val < least) {
                *link = light.next;
            }
            match link {
                Some(wagon) => link = &mut wagon.next,
                None => return train,
            }
        }
    }
}
