// Adds a station at the end, and keeps the entries that were ahead.
struct Radio {
    stations: Vec<u32>,
    playing: usize,
}

impl Radio {
    fn new(station: u32) -> Self {
        Self { stations: vec![station], playing: 0 }
    }

    fn tune(&mut self, station: u32) {
        self.playing = self.stations.len();
        self.stations.push(station);
    }

    fn back(&mut self, steps: usize) -> u32 {
        self.playing = self.playing.saturating_sub(steps);
        self.stations[self.playing]
    }

    fn forward(&mut self, steps: usize) -> u32 {
        self.playing = (self.playing + steps).min(self.stations.len() - 1);
        self.stations[self.playing]
    }
}
