// Searches from the head for each guest's place.
impl GuestLists for Solution {
    fn merge(first: Option<Box<ListNode>>, second: Option<Box<ListNode>>) -> Option<Box<ListNode>> {
        let mut merged: Option<Box<ListNode>> = None;
        for mut rest in [first, second] {
            while let Some(mut guest) = rest {
                rest = guest.next.take();
                let mut link = &mut merged;
                while link.as_ref().is_some_and(|node| node.val < guest.val) {
                    link = &mut link.as_mut().unwrap().next;
                }
                if link.as_ref().is_none_or(|node| node.val != guest.val) {
                    guest.next = link.take();
                    *link = Some(guest);
                }
            }
        }
        merged
    }
}
