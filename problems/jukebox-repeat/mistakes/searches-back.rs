// Searches the whole day so far at each play.
impl JukeboxRepeat for Solution {
    fn closest_repeat(songs: &[u32]) -> Option<usize> {
        (0..songs.len())
            .filter_map(|at| songs[..at].iter().rposition(|&song| song == songs[at]).map(|before| at - before))
            .min()
    }
}
