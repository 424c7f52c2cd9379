// Rides winds in both directions.
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl BalloonPost for Solution {
    fn least_fuel(towns: usize, winds: &[(usize, usize, u32)]) -> u64 {
        let mut states = vec![(0, 0)];
        states.extend(winds.iter().flat_map(|&(from, to, height)| [(from, height), (to, height)]));
        states.sort_unstable();
        states.dedup();
        let index = |state: (usize, u32)| states.partition_point(|&other| other < state);
        let mut moves = vec![Vec::new(); states.len()];
        for (lower, pair) in states.windows(2).enumerate() {
            if pair[0].0 == pair[1].0 {
                moves[lower].push((lower + 1, pair[1].1 - pair[0].1));
                moves[lower + 1].push((lower, 0));
            }
        }
        for &(from, to, height) in winds {
            moves[index((from, height))].push((index((to, height)), 0));
            moves[index((to, height))].push((index((from, height)), 0));
        }

        let mut done = vec![false; states.len()];
        let mut queue = BinaryHeap::from([(Reverse(0), 0)]);
        while let Some((Reverse(fuel), state)) = queue.pop() {
            if states[state].0 == towns - 1 {
                return fuel;
            }
            if !std::mem::replace(&mut done[state], true) {
                queue.extend(moves[state].iter().map(|&(next, climb)| (Reverse(fuel + u64::from(climb)), next)));
            }
        }
        unreachable!("the last town can always be reached")
    }
}
