// Plays out every minute until nothing moves.
impl CanalQueue for Solution {
    fn advance(canal: &mut [u8], minutes: usize) {
        for _ in 0..minutes {
            let mut moved = false;
            let mut at = 0;
            while at + 1 < canal.len() {
                if canal[at] > canal[at + 1] {
                    canal.swap(at, at + 1);
                    moved = true;
                    at += 1;
                }
                at += 1;
            }
            if !moved {
                break;
            }
        }
    }
}
