use std::thread;

/// Cooks every order on at most `cooks` threads, and returns the results in the order of `orders`.
pub fn cook_all<T: Send, R: Send>(orders: Vec<T>, cooks: usize, cook: impl Fn(T) -> R + Sync) -> Vec<R> {
    let (share, cook) = (orders.len().div_ceil(cooks), &cook);
    let mut orders = orders.into_iter();
    thread::scope(|scope| {
        let mut threads = Vec::new();
        for _ in 0..cooks {
            let own: Vec<_> = orders.by_ref().take(share).collect();
            threads.push(scope.spawn(move || own.into_iter().map(cook).collect::<Vec<_>>()));
        }
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}
