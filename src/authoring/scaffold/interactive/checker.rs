// Run as `checker INPUT ANSWER FEEDBACK_FOLDER/`. What it prints, the program reads, and the other way round.
use std::{env, fs, io, path::Path, process};

const MOST_GUESSES: usize = 30;

fn main() {
    let arguments: Vec<String> = env::args().collect();
    let input = fs::read_to_string(&arguments[1]).unwrap();
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    match play(numbers[0], numbers[1]) {
        Ok(()) => process::exit(42),
        Err(reason) => {
            fs::write(Path::new(&arguments[3]).join("teammessage.txt"), reason).unwrap();
            process::exit(43)
        }
    }
}

// The program may print anything, or nothing, so none of it is unwrapped.
fn play(n: i64, secret: i64) -> Result<(), String> {
    println!("{n}");
    let mut lines = io::stdin().lines().map_while(Result::ok);
    for _ in 0..MOST_GUESSES {
        let line = lines.next().ok_or("the program stopped before it found the number")?;
        let guess: i64 = line.trim().parse().map_err(|_| format!("`{line}` is not a number"))?;
        if guess == secret {
            println!("correct");
            return Ok(());
        }
        println!("{}", if guess < secret { "higher" } else { "lower" });
    }
    Err(format!("the number was not found in {MOST_GUESSES} guesses"))
}
