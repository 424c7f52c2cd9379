//! Lists the zeros that come from compile errors, each with what the compiler's own fix would earn.

use std::collections::BTreeMap;

use super::graded::Class;
use super::intake::SentFile;
use super::student::{ProblemScore, Work};
use crate::grading::Pairing;
use crate::model::interface::Source;
use crate::model::judgement::{CompileError, Judgement, Obstacle};
use crate::model::project::folder_of;
use crate::model::score::{format_points, points_for};
use crate::model::verdict::Verdict;
use crate::render::audience::Audience;
use crate::render::style;

const LONGEST_ERROR: usize = 160;
/// One fix may bring the next error to light.
const ROUNDS_OF_FIXES: usize = 3;

/// `grade` judges the mended files. What they earn is only shown: the instructor decides.
pub fn note_zeros<E>(
    class: &mut Class,
    files: &[SentFile],
    mut grade: impl FnMut(&[&Pairing]) -> Result<Vec<Judgement>, E>,
) -> Result<(), E> {
    let judgements = &class.judgements;
    let zero = |problem: &ProblemScore| {
        let index = counted(problem)?;
        (problem.score == Some(0.0)).then_some((index, compile_error(&judgements[index])?))
    };
    let mend = |(index, error): (usize, &CompileError)| {
        let mut pairing = files[index].pairing.clone();
        let main = &mut pairing.submission.files.main;
        *main = Source::new(main.path.clone(), error.mended.clone()?);
        Some((index, pairing))
    };
    let problems = class.students.iter().flat_map(|student| &student.problems);
    let mut mended: BTreeMap<_, _> = problems.filter_map(zero).filter_map(mend).collect();
    let mut credits = BTreeMap::new();
    for _ in 0..ROUNDS_OF_FIXES {
        if mended.is_empty() {
            break;
        }
        let judged: Vec<_> = mended.keys().copied().zip(grade(&mended.values().collect::<Vec<_>>())?).collect();
        credits.extend(judged.iter().map(|(index, judgement)| (*index, judgement.credit)));
        mended = judged.iter().filter_map(|(index, judgement)| mend((*index, compile_error(judgement)?))).collect();
    }
    for student in &mut class.students {
        for problem in &mut student.problems {
            let tests = counted(problem).map_or(&[][..], |index| &judgements[index].tests);
            if let Some(test) = tests.iter().find(|test| test.verdict == Verdict::CompileError) {
                let error =
                    Audience::Staff.test(test, problem.path.as_deref().unwrap_or_default()).message.unwrap_or_default();
                let part = match counted(problem) {
                    Some(index) if files[index].pairing.entry.is_cargo => "a test",
                    _ => "a function",
                };
                student.notes.push(format!(
                    "0 for {part} of {} that does not compile ({})",
                    problem.problem,
                    headline(&error)
                ));
            }
            let Some((index, error)) = zero(problem) else { continue };
            problem.score_if_mended =
                credits.get(&index).copied().flatten().map(|credit| points_for(credit, problem.max_score));
            let fix = problem.score_if_mended.map(|score| {
                format!(
                    ". With rustc's suggested fix it would earn {} of {}",
                    format_points(score),
                    format_points(problem.max_score)
                )
            });
            student.notes.push(format!(
                "0 for {}, which does not compile ({}){}",
                problem.problem,
                first(error, &judgements[index].path),
                fix.unwrap_or_default()
            ));
        }
    }
    Ok(())
}

fn compile_error(judgement: &Judgement) -> Option<&CompileError> {
    if let Some(Obstacle::Build(error)) = &judgement.obstacle { Some(error) } else { None }
}

/// An unchanged starter has a note of its own.
fn counted(problem: &ProblemScore) -> Option<usize> {
    if problem.work == Work::Starter { None } else { problem.result }
}

fn headline(message: &str) -> String {
    let line = message.lines().find(|line| line.to_lowercase().contains("error")).or(message.lines().next());
    style::cut(line.unwrap_or_default().trim(), LONGEST_ERROR)
}

/// `main` is the file that the note is about, and any other is named.
fn first(error: &CompileError, main: &str) -> String {
    match error.marks.first() {
        Some(mark) if mark.path == main => format!("line {}: {}", mark.line, headline(&mark.message)),
        Some(mark) => {
            let name = mark.path.strip_prefix(folder_of(main)).unwrap_or(&mark.path);
            format!("{name}, line {}: {}", mark.line, headline(&mark.message))
        }
        None => headline(&error.message),
    }
}
