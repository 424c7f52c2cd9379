// Replays the whole game for each place where the armor could be used.
impl BeatTheGame for Solution {
    fn minimum_health(damage: Vec<i32>, armor: i32) -> i64 {
        let replay = |shielded: usize| {
            let mut need = 1;
            for (enemy, &hit) in damage.iter().enumerate().rev() {
                let taken = if enemy == shielded { hit - hit.min(armor) } else { hit };
                need = (need + i64::from(taken)).max(1);
            }
            need
        };
        (0..damage.len()).map(replay).min().unwrap_or(1)
    }
}
