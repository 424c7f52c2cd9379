// Fills the first row and column with counts, not fees.
impl SignWriter for Solution {
    fn least_fee(old: &str, new: &str, add: u32, remove: u32, repaint: u32) -> u32 {
        let mut fees: Vec<u32> = (0..=new.len() as u32).collect();
        for have in old.bytes() {
            let mut next = vec![fees[0] + 1];
            for (place, want) in new.bytes().enumerate() {
                let kept = fees[place] + if have == want { 0 } else { repaint };
                next.push(kept.min(fees[place + 1] + remove).min(next[place] + add));
            }
            fees = next;
        }
        fees[new.len()]
    }
}
