// Attaches the rest of the longer list as it is.
impl GuestLists for Solution {
    fn merge(first: Option<Box<ListNode>>, second: Option<Box<ListNode>>) -> Option<Box<ListNode>> {
        let (mut first, mut second) = (first, second);
        let mut merged = None;
        let mut tail = &mut merged;
        let mut last_kept = None;
        loop {
            let lower = match (&first, &second) {
                (Some(a), Some(b)) if a.val > b.val => &mut second,
                (None, _) | (_, None) => {
                    *tail = first.or(second);
                    return merged;
                }
                _ => &mut first,
            };
            let Some(mut guest) = lower.take() else { return merged };
            *lower = guest.next.take();
            if last_kept != Some(guest.val) {
                last_kept = Some(guest.val);
                tail = &mut tail.insert(guest).next;
            }
        }
    }
}
