// Puts the rest of a batch back with today's date.
use std::collections::VecDeque;

struct Shelf {
    shelf_life: u64,
    today: u64,
    batches: VecDeque<(u64, u32)>,
    total: u64,
}

impl Shelf {
    fn new(shelf_life: u32) -> Self {
        Self { shelf_life: shelf_life.into(), today: 0, batches: VecDeque::new(), total: 0 }
    }

    fn bake(&mut self, loaves: u32) {
        self.batches.push_back((self.today, loaves));
        self.total += u64::from(loaves);
    }

    fn sell(&mut self, wanted: u32) -> u32 {
        let mut sold = 0;
        while sold < wanted {
            let Some((_, loaves)) = self.batches.pop_back() else { break };
            let taken = loaves.min(wanted - sold);
            sold += taken;
            if taken < loaves {
                self.batches.push_back((self.today, loaves - taken));
            }
        }
        self.total -= u64::from(sold);
        sold
    }

    fn wait(&mut self, days: u32) -> u64 {
        self.today += u64::from(days);
        let mut stale = 0;
        while let Some(&(day, loaves)) = self.batches.front() {
            if self.today - day < self.shelf_life {
                break;
            }
            stale += u64::from(loaves);
            self.batches.pop_front();
        }
        self.total -= stale;
        stale
    }

    fn count(&self) -> u64 {
        self.total
    }
}
