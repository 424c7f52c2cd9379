//! One test in full, and all of them as files.

use std::io::{self, BufRead, Read};
use std::path::Path;

use crate::authoring::{Error, data};
use crate::disk::write;
use crate::judge::{Case, Fault, Suite};
use crate::model::limits::MIB;
use crate::model::names;
use crate::problem::Problem;

/// A longer text is only written to a file.
const MAX_PRINTED_MIB: u64 = 64;

/// A test as `input_file` and `output_file` would hold it.
#[derive(serde::Serialize)]
pub struct TestText {
    pub name: String,
    pub input: String,
    /// A `#[test]` has none, and its code stands for its input.
    pub answer: Option<String>,
}

pub fn read(suite: &Suite, problem: &Problem, wanted: &str) -> Result<TestText, Error> {
    let case = find(suite, wanted)?;
    let name = case.label.name.clone();
    if problem.project().is_some() {
        let code = data::input_text(&case.input, problem).ok_or_else(data::damaged)?.into_text();
        let input = if code.trim().is_empty() { "(a macro makes this test)".into() } else { code };
        return Ok(TestText { name, input, answer: None });
    }
    let [input, answer] = open(case, problem)?.map(|text| {
        let mut bytes = Vec::new();
        match text.take(MAX_PRINTED_MIB * MIB).read_to_end(&mut bytes) {
            Ok(length) if (length as u64) < MAX_PRINTED_MIB * MIB => Ok(String::from_utf8_lossy(&bytes).into_owned()),
            Ok(_) => Err(Error::Usage(format!(
                "`{name}` is past the limit of {MAX_PRINTED_MIB} MiB for printing; use --out"
            ))),
            Err(error) => Err(Error::Usage(format!("cannot read `{name}`: {error}"))),
        }
    });
    Ok(TestText { name, input: input?, answer: Some(answer?) })
}

/// By its name, or its number in the list.
fn find<'a>(suite: &'a Suite, wanted: &str) -> Result<&'a Case, Error> {
    let known: Vec<_> = suite.cases.iter().map(|case| case.label.name.as_str()).collect();
    let index = names::position(wanted, &known).or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1));
    index.and_then(|index| suite.cases.get(index)).ok_or_else(|| {
        let nearest = names::nearest(wanted, known.iter().copied()).map(|name| format!(", such as `{name}`"));
        let next_step = format!("Give a number from 1 to {}, or a name{}", known.len(), nearest.unwrap_or_default());
        Error::Usage(format!("there is no test `{wanted}`. {next_step}"))
    })
}

/// Its input and its answer.
fn open(case: &Case, problem: &Problem) -> Result<[Box<dyn BufRead>; 2], Fault> {
    let texts = data::input_text(&case.input, problem).zip(data::answer_text(&case.expected, problem));
    let (input, answer) = texts.ok_or_else(data::damaged)?;
    let open = |stream| problem.files.open(stream).map_err(Fault::Problem);
    Ok([open(&input)?, open(&answer)?])
}

/// Writes `07-small-3.in` and `07-small-3.ans` for each test.
pub fn write_all(suite: &Suite, problem: &Problem, folder: &Path) -> Result<(), Error> {
    if problem.project().is_some() {
        let place = problem.files.shown("");
        return Err(Error::Usage(format!("a Cargo problem's tests are files already, in {place}project/ and hidden/")));
    } else if folder.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(Error::InTheWay { path: folder.into(), reason: "is not empty; name a new folder" });
    }
    let digits = suite.cases.len().to_string().len();
    for (number, case) in (1..).zip(&suite.cases) {
        let words: Vec<_> =
            case.label.name.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let stem = format!("{number:0digits$}-{:.50}", words.join("-"));
        for (ending, mut text) in ["in", "ans"].into_iter().zip(open(case, problem)?) {
            write::replace_with(&folder.join(format!("{stem}.{ending}")), |file| io::copy(&mut text, file).map(drop))?;
        }
    }
    Ok(())
}
