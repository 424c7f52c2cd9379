// Reads the whole list of pairs for every member.
impl PenFriends for Solution {
    fn circles(people: usize, friends: &[(usize, usize)]) -> Vec<usize> {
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
                for &(a, b) in friends.iter().filter(|&&(a, b)| a == member || b == member) {
                    let friend = if a == member { b } else { a };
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
