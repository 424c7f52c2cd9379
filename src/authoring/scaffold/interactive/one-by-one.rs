fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap).skip(1);
    for guess in 1.. {
        println!("{guess}");
        if lines.next().unwrap() == "correct" {
            return;
        }
    }
}
