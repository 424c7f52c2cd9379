// Returns the first repeat that it meets.
use std::collections::HashMap;

impl JukeboxRepeat for Solution {
    fn closest_repeat(songs: &[u32]) -> Option<usize> {
        let mut last_played = HashMap::new();
        for (at, &song) in songs.iter().enumerate() {
            if let Some(before) = last_played.insert(song, at) {
                return Some(at - before);
            }
        }
        None
    }
}
