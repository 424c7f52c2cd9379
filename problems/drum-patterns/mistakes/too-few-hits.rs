// Keeps every full pattern, even with hits left over.
fn extend(pattern: &mut String, beats: usize, hits_left: usize, found: &mut Vec<String>) {
    if pattern.len() == beats {
        found.push(pattern.clone());
        return;
    }
    if hits_left > 0 && !pattern.ends_with('x') {
        pattern.push('x');
        extend(pattern, beats, hits_left - 1, found);
        pattern.pop();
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
