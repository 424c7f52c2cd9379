/// Cooks every order on at most `cooks` threads, and returns the results in the order of `orders`.
pub fn cook_all<T: Send, R: Send>(orders: Vec<T>, cooks: usize, cook: impl Fn(T) -> R + Sync) -> Vec<R> {
    todo!()
}
