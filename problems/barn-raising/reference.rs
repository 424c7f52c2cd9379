impl BarnRaising for Solution {
    fn finish_time(hours: &[u32], rules: &[(usize, usize)]) -> Option<u64> {
        let mut followers = vec![Vec::new(); hours.len()];
        let mut waits_for = vec![0; hours.len()];
        for &(a, b) in rules {
            followers[a].push(b);
            waits_for[b] += 1;
        }
        let mut ready: Vec<usize> = (0..hours.len()).filter(|&job| waits_for[job] == 0).collect();
        let mut start = vec![0; hours.len()];
        let mut finishes = Vec::new();
        while let Some(job) = ready.pop() {
            let finish = start[job] + u64::from(hours[job]);
            finishes.push(finish);
            for &next in &followers[job] {
                start[next] = finish.max(start[next]);
                waits_for[next] -= 1;
                if waits_for[next] == 0 {
                    ready.push(next);
                }
            }
        }
        // A job that is on a cycle, or waits for one, never becomes ready.
        if finishes.len() < hours.len() { None } else { finishes.into_iter().max() }
    }
}
