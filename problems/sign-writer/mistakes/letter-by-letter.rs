// Compares the signs place by place, and adds or removes only at the end.
impl SignWriter for Solution {
    fn least_fee(old: &str, new: &str, add: u32, remove: u32, repaint: u32) -> u32 {
        let differing = old.bytes().zip(new.bytes()).filter(|(have, want)| have != want).count() as u32;
        let (old, new) = (old.len() as u32, new.len() as u32);
        differing * repaint.min(add + remove) + new.saturating_sub(old) * add + old.saturating_sub(new) * remove
    }
}
