// Takes the best day that is still allowed, again and again.
use std::cmp::Reverse;
use std::collections::BTreeSet;

impl BuskingDays for Solution {
    fn most_coins(takings: &[u32], rest: usize) -> u64 {
        let mut days: Vec<usize> = (0..takings.len()).collect();
        days.sort_by_key(|&day| Reverse(takings[day]));
        let mut chosen = BTreeSet::new();
        for day in days {
            if chosen.range(day.saturating_sub(rest)..=day + rest).next().is_none() {
                chosen.insert(day);
            }
        }
        chosen.into_iter().map(|day| u64::from(takings[day])).sum()
    }
}
