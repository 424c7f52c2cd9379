// Measures from the first play of each song.
use std::collections::HashMap;

impl JukeboxRepeat for Solution {
    fn closest_repeat(songs: &[u32]) -> Option<usize> {
        let mut first_played = HashMap::new();
        let mut closest = None;
        for (at, &song) in songs.iter().enumerate() {
            let before = *first_played.entry(song).or_insert(at);
            if before < at {
                let distance = at - before;
                closest = Some(distance.min(closest.unwrap_or(distance)));
            }
        }
        closest
    }
}
