use std::sync::Mutex;
use std::thread;

/// Cooks every order on at most `cooks` threads, and returns the results in the order of `orders`.
pub fn cook_all<T: Send, R: Send>(orders: Vec<T>, cooks: usize, cook: impl Fn(T) -> R + Sync) -> Vec<R> {
    let orders = Mutex::new(orders.into_iter().enumerate());
    let next_order = || orders.lock().unwrap().next();
    let work = || {
        let mut done = Vec::new();
        while let Some((number, order)) = next_order() {
            done.push((number, cook(order)));
        }
        done
    };
    let mut done: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..cooks).map(|_| scope.spawn(work)).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    done.sort_by_key(|(number, _)| *number);
    done.into_iter().map(|(_, result)| result).collect()
}
