// Drops a house only when both heads have it.
impl GuestLists for Solution {
    fn merge(first: Option<Box<ListNode>>, second: Option<Box<ListNode>>) -> Option<Box<ListNode>> {
        let (mut first, mut second) = (first, second);
        let mut merged = None;
        let mut tail = &mut merged;
        loop {
            let is_on_both = matches!((&first, &second), (Some(a), Some(b)) if a.val == b.val);
            let lower = match (&first, &second) {
                (Some(a), Some(b)) if a.val > b.val => &mut second,
                (None, _) => &mut second,
                _ => &mut first,
            };
            let Some(mut guest) = lower.take() else { return merged };
            *lower = guest.next.take();
            if !is_on_both {
                tail = &mut tail.insert(guest).next;
            }
        }
    }
}
