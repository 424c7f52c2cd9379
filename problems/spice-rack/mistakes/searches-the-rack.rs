// Keeps one list in order of use, and searches it on every call.
use std::collections::VecDeque;

struct Rack {
    slots: usize,
    jars: VecDeque<String>,
}

impl Rack {
    fn new(slots: usize) -> Self {
        Self { slots, jars: VecDeque::new() }
    }

    fn cook(&mut self, spice: &str) -> Option<String> {
        self.finish(spice);
        self.jars.push_back(spice.to_string());
        if self.jars.len() > self.slots { self.jars.pop_front() } else { None }
    }

    fn has(&self, spice: &str) -> bool {
        self.jars.iter().any(|jar| jar == spice)
    }

    fn finish(&mut self, spice: &str) -> bool {
        let place = self.jars.iter().position(|jar| jar == spice);
        place.and_then(|place| self.jars.remove(place)).is_some()
    }
}
