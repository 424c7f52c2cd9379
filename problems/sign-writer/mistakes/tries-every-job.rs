// Recurses on all three jobs, and remembers nothing.
impl SignWriter for Solution {
    fn least_fee(old: &str, new: &str, add: u32, remove: u32, repaint: u32) -> u32 {
        if old.is_empty() || new.is_empty() {
            return old.len() as u32 * remove + new.len() as u32 * add;
        }
        let fee = |old, new| Self::least_fee(old, new, add, remove, repaint);
        if old[..1] == new[..1] {
            return fee(&old[1..], &new[1..]);
        }
        (repaint + fee(&old[1..], &new[1..])).min(remove + fee(&old[1..], new)).min(add + fee(old, &new[1..]))
    }
}
