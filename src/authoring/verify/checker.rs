//! Gives a checker the malformed answers that students will.

use crate::authoring::data;
use crate::judge::{Case, Fault, Referee, Suite};
use crate::model::stream::Stream;
use crate::model::types::Type;
use crate::model::value::Value;
use crate::model::wire;
use crate::problem::{Kind, Problem};

/// The smallest tests are enough, and their answers can be read.
const TESTS: usize = 12;
/// A checker is lax only if it accepts one kind of damage on every test, and on at least so many.
const LEAST_EVIDENCE: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Damage {
    Emptied,
    CutShort,
    Lengthened,
    Greatest,
    Least,
    Garbled,
}

impl Damage {
    const ALL: [Self; 6] =
        [Self::Emptied, Self::CutShort, Self::Lengthened, Self::Greatest, Self::Least, Self::Garbled];

    fn name(self) -> &'static str {
        match self {
            Self::Emptied => "an empty answer",
            Self::CutShort => "an answer that is cut short",
            Self::Lengthened => "an answer that goes on too long",
            Self::Greatest => "an answer with huge numbers",
            Self::Least => "an answer with the least numbers",
            Self::Garbled => "an answer with a stray word in it",
        }
    }

    /// The rest of an answer may rightly be ignored, and the least unsigned number is an ordinary 0.
    fn is_always_wrong(self) -> bool {
        matches!(self, Self::Emptied | Self::Greatest | Self::Garbled)
    }
}

/// Warnings for what it always accepts. If it crashes, that is a fault of the problem.
pub fn check(problem: &Problem, suite: &Suite, referee: &mut dyn Referee) -> Result<Vec<String>, Fault> {
    let mut warnings = Vec::new();
    for damage in Damage::ALL {
        let mut rulings = Vec::new();
        for case in suite.cases.iter().take(TESTS) {
            let Some(answer) = damaged(case, problem, damage).filter(|answer| *answer != case.expected) else {
                continue;
            };
            rulings.push(referee.accepts((&case.input, &case.expected), &answer).map_err(|fault| match fault {
                Fault::Problem(cause) => Fault::Problem(format!(
                    "on `{}`, given {} ({}), {cause}, or the student gets no grade",
                    case.label.name,
                    damage.name(),
                    data::brief_answer(&answer, problem)
                )),
                other => other,
            })?);
        }
        if damage.is_always_wrong() && rulings.len() >= LEAST_EVIDENCE && !rulings.contains(&false) {
            let (name, tried) = (damage.name(), rulings.len());
            warnings
                .push(format!("the checker accepts {name} on all {tried} tests tried. Make it check the whole answer"));
        }
    }
    Ok(warnings)
}

fn damaged(case: &Case, problem: &Problem, damage: Damage) -> Option<Vec<u8>> {
    match &problem.kind {
        Kind::Function(task) => {
            let ty = &task.signature().output;
            let mut answer = wire::decode(&case.expected, ty)?;
            // A design's solution cannot change how many replies there are.
            match (&mut answer, ty.element()) {
                (Value::List(replies), Some(reply)) if task.signature().design().is_some() => {
                    replies.iter_mut().for_each(|value| damage_value(value, reply, damage));
                }
                _ => damage_value(&mut answer, ty, damage),
            }
            Some(wire::to_bytes(&answer, ty))
        }
        Kind::Cargo(_) => None,
        Kind::Streams(_) => match data::answer_text(&case.expected, problem)? {
            Stream::Text(text) => Some(data::printed(damage_text(&text, damage))),
            Stream::File(_) => None,
        },
    }
}

fn damage_value(value: &mut Value, ty: &Type, damage: Damage) {
    match (value, ty, damage) {
        (value, Type::Option(inner), _) => damage_value(value, inner, damage),
        (Value::Int(number), Type::Int(int), Damage::Greatest) => *number = int.max(),
        (Value::Int(number), Type::Int(int), Damage::Least) => *number = int.min(),
        (Value::Float(number), _, Damage::Greatest) => *number = f64::INFINITY,
        (Value::Float(number), _, Damage::Least) => *number = f64::NEG_INFINITY,
        (Value::Text(text), Type::String, Damage::Emptied) => text.clear(),
        (Value::Text(text), Type::String, Damage::CutShort) => drop(text.pop()),
        (Value::Text(text), Type::String, Damage::Lengthened) => *text = text.repeat(2),
        (Value::Text(text), Type::String, Damage::Garbled) => text.insert_str(0, "é? "),
        (Value::List(items), Type::Vec(_) | Type::List | Type::Tree, Damage::Emptied) => items.clear(),
        (Value::List(items), Type::Vec(_) | Type::List, Damage::CutShort) => drop(items.pop()),
        (Value::List(items), Type::Vec(_) | Type::List, Damage::Lengthened) => items.extend(items.last().cloned()),
        // A changed key could break the order of a set or a map.
        (_, Type::Set(..) | Type::Map(..), _) => {}
        (value @ Value::List(_), _, _) => ty.items_mut(value).for_each(|(item, ty)| damage_value(item, ty, damage)),
        _ => {}
    }
}

fn damage_text(text: &str, damage: Damage) -> String {
    let with_numbers = |number: &str| {
        let replace = |piece: &str| match piece.trim_end().parse::<f64>() {
            Ok(_) => piece.replacen(piece.trim_end(), number, 1),
            Err(_) => piece.into(),
        };
        text.split_inclusive(char::is_whitespace).map(replace).collect()
    };
    match damage {
        Damage::Emptied => String::new(),
        Damage::CutShort => text.trim_end().trim_end_matches(|letter: char| !letter.is_whitespace()).into(),
        Damage::Lengthened => format!("{text}\n{text}"),
        Damage::Greatest => with_numbers("2147483647"),
        Damage::Least => with_numbers("-2147483648"),
        Damage::Garbled => format!("Answer: {text}"),
    }
}
