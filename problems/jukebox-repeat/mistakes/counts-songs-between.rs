// Counts the songs between the two plays.
use std::collections::HashMap;

impl JukeboxRepeat for Solution {
    fn closest_repeat(songs: &[u32]) -> Option<usize> {
        let mut last_played = HashMap::new();
        let mut closest = None;
        for (at, &song) in songs.iter().enumerate() {
            if let Some(before) = last_played.insert(song, at) {
                let distance = at - before - 1;
                closest = Some(distance.min(closest.unwrap_or(distance)));
            }
        }
        closest
    }
}
