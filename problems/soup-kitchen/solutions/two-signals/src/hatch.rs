use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard};

/// The bowls, and whether the hatch is open.
type State<T> = (VecDeque<T>, bool);

pub struct Hatch<T> {
    room: usize,
    state: Mutex<State<T>>,
    has_room: Condvar,
    has_bowl: Condvar,
    waiting: AtomicUsize,
}

impl<T> Hatch<T> {
    pub fn new(room: usize) -> Self {
        let state = Mutex::new((VecDeque::new(), true));
        Self { room, state, has_room: Condvar::new(), has_bowl: Condvar::new(), waiting: AtomicUsize::new(0) }
    }

    pub fn put(&self, bowl: T) -> Result<(), T> {
        let mut state = self.state.lock().unwrap();
        while state.1 {
            if state.0.len() < self.room {
                state.0.push_back(bowl);
                self.has_bowl.notify_one();
                return Ok(());
            }
            state = self.wait(&self.has_room, state);
        }
        Err(bowl)
    }

    pub fn take(&self) -> Option<T> {
        let mut state = self.state.lock().unwrap();
        while state.0.is_empty() && state.1 {
            state = self.wait(&self.has_bowl, state);
        }
        self.has_room.notify_one();
        state.0.pop_front()
    }

    pub fn close(&self) {
        self.state.lock().unwrap().1 = false;
        self.has_room.notify_all();
        self.has_bowl.notify_all();
    }

    pub fn waiting(&self) -> usize {
        self.waiting.load(Ordering::SeqCst)
    }

    fn wait<'a>(&self, signal: &Condvar, state: MutexGuard<'a, State<T>>) -> MutexGuard<'a, State<T>> {
        self.waiting.fetch_add(1, Ordering::SeqCst);
        let state = signal.wait(state).unwrap();
        self.waiting.fetch_sub(1, Ordering::SeqCst);
        state
    }
}
