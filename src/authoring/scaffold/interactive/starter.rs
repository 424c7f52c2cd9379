fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let n: i64 = lines.next().unwrap().parse().unwrap();
    // `println!` flushes its line. Read the reply with `lines.next()`.
    todo!("guess the number, from 1 to {n}")
}
