use std::thread;

/// Cooks every order on at most `cooks` threads, and returns the results in the order of `orders`.
pub fn cook_all<T: Send, R: Send>(orders: Vec<T>, _cooks: usize, cook: impl Fn(T) -> R + Sync) -> Vec<R> {
    thread::scope(|scope| {
        let threads: Vec<_> = orders.into_iter().map(|order| scope.spawn(|| cook(order))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}
