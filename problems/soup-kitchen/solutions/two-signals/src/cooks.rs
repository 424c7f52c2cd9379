use std::sync::Mutex;
use std::sync::mpsc::channel;
use std::thread;

pub fn cook_all<T: Send, R: Send>(orders: Vec<T>, cooks: usize, cook: impl Fn(T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = orders.iter().map(|_| None).collect();
    let stack = Mutex::new(orders);
    let (done, received) = channel();
    thread::scope(|scope| {
        for _ in 0..cooks {
            scope.spawn(|| {
                loop {
                    let mut orders = stack.lock().unwrap();
                    let Some(order) = orders.pop() else { return };
                    let place = orders.len();
                    drop(orders);
                    done.send((place, cook(order))).unwrap();
                }
            });
        }
    });
    for (place, result) in received.try_iter() {
        results[place] = Some(result);
    }
    results.into_iter().flatten().collect()
}
