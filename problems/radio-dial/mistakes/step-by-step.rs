// Moves one station between two stacks for every step.
struct Radio {
    behind: Vec<u32>,
    playing: u32,
    ahead: Vec<u32>,
}

impl Radio {
    fn new(station: u32) -> Self {
        Self { behind: Vec::new(), playing: station, ahead: Vec::new() }
    }

    fn tune(&mut self, station: u32) {
        self.behind.push(self.playing);
        self.playing = station;
        self.ahead.clear();
    }

    fn back(&mut self, steps: usize) -> u32 {
        for _ in 0..steps {
            let Some(station) = self.behind.pop() else { break };
            self.ahead.push(self.playing);
            self.playing = station;
        }
        self.playing
    }

    fn forward(&mut self, steps: usize) -> u32 {
        for _ in 0..steps {
            let Some(station) = self.ahead.pop() else { break };
            self.behind.push(self.playing);
            self.playing = station;
        }
        self.playing
    }
}
