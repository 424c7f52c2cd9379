impl PenFriends for Solution {
    fn circles(people: usize, friends: &[(usize, usize)]) -> Vec<usize> {
        let mut writes_to = vec![Vec::new(); people];
        for &(a, b) in friends {
            writes_to[a].push(b);
            writes_to[b].push(a);
        }
        let mut seen = vec![false; people];
        let mut sizes = Vec::new();
        for first in 0..people {
            if seen[first] {
                continue;
            }
            seen[first] = true;
            let mut pending = vec![first];
            let mut size = 0;
            while let Some(member) = pending.pop() {
                size += 1;
                for &friend in &writes_to[member] {
                    if !seen[friend] {
                        seen[friend] = true;
                        pending.push(friend);
                    }
                }
            }
            sizes.push(size);
        }
        sizes.sort_unstable_by(|a, b| b.cmp(a));
        sizes
    }
}
