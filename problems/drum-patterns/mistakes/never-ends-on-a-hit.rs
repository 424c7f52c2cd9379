// Places each hit together with a rest after it.
fn extend(pattern: &mut String, beats: usize, hits_left: usize, found: &mut Vec<String>) {
    if pattern.len() == beats {
        if hits_left == 0 {
            found.push(pattern.clone());
        }
        return;
    }
    if hits_left > 0 && pattern.len() + 2 <= beats {
        pattern.push_str("x.");
        extend(pattern, beats, hits_left - 1, found);
        pattern.truncate(pattern.len() - 2);
    }
    pattern.push('.');
    extend(pattern, beats, hits_left, found);
    pattern.pop();
}

impl DrumPatterns for Solution {
    fn patterns(beats: usize, hits: usize) -> Vec<String> {
        let mut found = Vec::new();
        extend(&mut String::new(), beats, hits, &mut found);
        found
    }
}
