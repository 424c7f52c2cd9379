// Run as `generator SEED SIZE`, it prints one input. Use no randomness but the seed's, so that the tests never change.
fn main() {
    let arguments: Vec<u64> = std::env::args().skip(1).take(2).map(|word| word.parse().unwrap()).collect();
    let (seed, n) = (arguments[0], arguments[1]);
    println!("{n} {}", 1 + seed % n);
}
