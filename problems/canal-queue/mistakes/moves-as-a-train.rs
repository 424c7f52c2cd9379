// Lets a boat follow in the very minute that the one ahead leaves.
impl CanalQueue for Solution {
    fn advance(canal: &mut [u8], minutes: usize) {
        let mut free = canal.len();
        for at in (0..canal.len()).rev() {
            if canal[at] == 1 {
                free = (at + minutes).min(free - 1);
                canal[at] = 0;
                canal[free] = 1;
            }
        }
    }
}
