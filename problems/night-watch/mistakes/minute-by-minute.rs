// Asks of every minute whether some shift covers it.
impl NightWatch for Solution {
    fn unwatched(period: u32, shifts: &[(u32, u32)]) -> Vec<(u32, u32)> {
        let is_watched = |minute: u32| {
            shifts.iter().any(|&(start, length)| (start..start + length).any(|on| on % period == minute % period))
        };
        let starts = (0..period).filter(|&minute| !is_watched(minute) && is_watched(minute + period - 1));
        starts.map(|start| (start, (start..).take_while(|&minute| !is_watched(minute)).count() as u32)).collect()
    }
}
