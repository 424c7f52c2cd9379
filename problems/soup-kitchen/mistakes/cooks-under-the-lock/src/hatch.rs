use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard};

/// A queue of bowls that threads share.
pub struct Hatch<T> {
    room: usize,
    state: Mutex<State<T>>,
    changed: Condvar,
}

struct State<T> {
    bowls: VecDeque<T>,
    is_closed: bool,
    waiting: usize,
}

impl<T> Hatch<T> {
    /// An open, empty hatch with room for this many bowls.
    pub fn new(room: usize) -> Self {
        let state = State { bowls: VecDeque::new(), is_closed: false, waiting: 0 };
        Self { room, state: Mutex::new(state), changed: Condvar::new() }
    }

    /// Waits for room, and adds the bowl. A closed hatch gives it back.
    pub fn put(&self, bowl: T) -> Result<(), T> {
        let mut state = self.wait_while(|bowls| bowls == self.room);
        if state.is_closed {
            return Err(bowl);
        }
        state.bowls.push_back(bowl);
        self.changed.notify_all();
        Ok(())
    }

    /// Waits for a bowl, and removes the oldest. `None` means that the hatch is closed and empty.
    pub fn take(&self) -> Option<T> {
        let mut state = self.wait_while(|bowls| bowls == 0);
        let bowl = state.bowls.pop_front()?;
        self.changed.notify_all();
        Some(bowl)
    }

    /// Closes the hatch for good, and wakes all who wait.
    pub fn close(&self) {
        self.state.lock().unwrap().is_closed = true;
        self.changed.notify_all();
    }

    /// How many threads are waiting in `put` or `take` now.
    pub fn waiting(&self) -> usize {
        self.state.lock().unwrap().waiting
    }

    /// `must_wait` is given the number of bowls. Nobody waits at a closed hatch.
    fn wait_while(&self, must_wait: impl Fn(usize) -> bool) -> MutexGuard<'_, State<T>> {
        let mut state = self.state.lock().unwrap();
        state.waiting += 1;
        state = self.changed.wait_while(state, |state| !state.is_closed && must_wait(state.bowls.len())).unwrap();
        state.waiting -= 1;
        state
    }
}
