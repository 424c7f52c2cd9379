use std::collections::VecDeque;
use std::sync::Mutex;

/// A queue of bowls that threads share.
pub struct Hatch<T> {
    // Change these fields as you like.
    bowls: Mutex<VecDeque<T>>,
}

impl<T> Hatch<T> {
    /// An open, empty hatch with room for this many bowls.
    pub fn new(room: usize) -> Self {
        todo!()
    }

    /// Waits for room, and adds the bowl. A closed hatch gives it back.
    pub fn put(&self, bowl: T) -> Result<(), T> {
        todo!()
    }

    /// Waits for a bowl, and removes the oldest. `None` means that the hatch is closed and empty.
    pub fn take(&self) -> Option<T> {
        todo!()
    }

    /// Closes the hatch for good, and wakes all who wait.
    pub fn close(&self) {
        todo!()
    }

    /// How many threads are waiting in `put` or `take` now.
    pub fn waiting(&self) -> usize {
        todo!()
    }
}
