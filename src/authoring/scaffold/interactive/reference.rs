fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    let (mut low, mut high): (i64, i64) = (1, lines.next().unwrap().parse().unwrap());
    loop {
        let guess = (low + high) / 2;
        println!("{guess}");
        match lines.next().unwrap().as_str() {
            "higher" => low = guess + 1,
            "lower" => high = guess - 1,
            _ => return,
        }
    }
}
