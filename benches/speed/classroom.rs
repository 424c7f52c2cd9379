//! Solutions to dungeon-game, right and wrong, as many as are wanted and no two alike.

macro_rules! bundled {
    ($file:literal) => {
        include_str!(concat!("../../problems/dungeon-game/", $file))
    };
}

const REFERENCE: &str = bundled!("reference.rs");
pub const LOWEST_PREFIX: &str = bundled!("mistakes/lowest-prefix.rs");
const TOO_SLOW: &str = bundled!("mistakes/plain-recursion.rs");
const RIGHT: [&str; 5] = [
    REFERENCE,
    include_str!("solutions/full-table.rs"),
    include_str!("solutions/in-place.rs"),
    include_str!("solutions/memoised.rs"),
    include_str!("solutions/bisection.rs"),
];
const WRONG: [&str; 5] = [
    LOWEST_PREFIX,
    bundled!("mistakes/best-sum.rs"),
    bundled!("mistakes/greedy-walk.rs"),
    bundled!("mistakes/no-clamp.rs"),
    // The problem does not list this one, so no diagnosis matches it.
    include_str!("solutions/along-the-walls.rs"),
];

pub struct Student {
    pub name: String,
    pub source: String,
    pub verdict: &'static str,
}

impl Student {
    fn new(number: usize, source: &str, verdict: &'static str) -> Self {
        Self { name: format!("student{number:05}"), source: edited(source, number), verdict }
    }

    pub fn path(&self) -> String {
        format!("class/{}/dungeon-game.rs", self.name)
    }
}

/// Changes the machine code, not only the text, so that no cache of builds or of results can answer.
pub fn edited(source: &str, serial: usize) -> String {
    with_first_statement(source, &format!("std::hint::black_box({serial}_usize);"))
}

pub fn edited_reference(serial: usize) -> String {
    edited(REFERENCE, serial)
}

fn with_first_statement(source: &str, statement: &str) -> String {
    let (head, body) = source.split_once("-> i32 {").expect("every solution starts with the problem's function");
    format!("{head}-> i32 {{\n        {statement}{body}")
}

/// Numbered from 1, since a prepared workspace has already seen edit 0.
pub fn all_right(size: usize) -> Vec<Student> {
    (1..=size).map(|number| Student::new(number, RIGHT[number % RIGHT.len()], "accepted")).collect()
}

/// Of every 50: 35 accepted, 8 wrong answers, 3 compile errors, 3 crashes and a time-out.
pub fn mixed(size: usize) -> Vec<Student> {
    let student = |number: usize| {
        let right = RIGHT[number % RIGHT.len()];
        // A stride that is coprime to 50 spreads the failures through the class.
        match number * 13 % 50 {
            0..35 => Student::new(number, right, "accepted"),
            35..43 => Student::new(number, WRONG[number % WRONG.len()], "wrong_answer"),
            43..46 => {
                Student::new(number, &with_first_statement(right, "let _: i32 = dungeon.len();"), "compile_error")
            }
            46..49 => Student::new(number, &with_first_statement(right, "let _ = dungeon[1][1] / 2;"), "runtime_error"),
            _ => Student::new(number, TOO_SLOW, "time_limit"),
        }
    };
    (1..=size).map(student).collect()
}

/// The same solution as the peers need it: a program that parses its input and prints the answer.
pub fn whole_program(solution: &str) -> String {
    format!("{}\n{solution}", include_str!("solutions/program-head.rs"))
}
