// Notes when a jar was fetched, and not when it is used again.
use std::collections::{BTreeMap, HashMap};

struct Rack {
    slots: usize,
    clock: usize,
    last_use: HashMap<String, usize>,
    by_use: BTreeMap<usize, String>,
}

impl Rack {
    fn new(slots: usize) -> Self {
        Self { slots, clock: 0, last_use: HashMap::new(), by_use: BTreeMap::new() }
    }

    fn cook(&mut self, spice: &str) -> Option<String> {
        self.clock += 1;
        if self.has(spice) {
            return None;
        }
        self.last_use.insert(spice.to_string(), self.clock);
        self.by_use.insert(self.clock, spice.to_string());
        if self.last_use.len() <= self.slots {
            return None;
        }
        let (_, oldest) = self.by_use.pop_first()?;
        self.last_use.remove(&oldest);
        Some(oldest)
    }

    fn has(&self, spice: &str) -> bool {
        self.last_use.contains_key(spice)
    }

    fn finish(&mut self, spice: &str) -> bool {
        let Some(used) = self.last_use.remove(spice) else { return false };
        self.by_use.remove(&used);
        true
    }
}
