// Works a job out again for every chain of rules that leads to it.
fn finish(job: usize, hours: &[u32], before: &[Vec<usize>], on_path: &mut [bool]) -> Option<u64> {
    if on_path[job] {
        return None;
    }
    on_path[job] = true;
    let mut start = 0;
    for &earlier in &before[job] {
        start = start.max(finish(earlier, hours, before, on_path)?);
    }
    on_path[job] = false;
    Some(start + u64::from(hours[job]))
}

impl BarnRaising for Solution {
    fn finish_time(hours: &[u32], rules: &[(usize, usize)]) -> Option<u64> {
        let mut before = vec![Vec::new(); hours.len()];
        for &(a, b) in rules {
            before[b].push(a);
        }
        let mut on_path = vec![false; hours.len()];
        let mut latest = 0;
        for job in 0..hours.len() {
            latest = latest.max(finish(job, hours, &before, &mut on_path)?);
        }
        Some(latest)
    }
}
