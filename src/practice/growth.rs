//! Measures how a solution's time and memory grow, beside the reference's. It is advice, never part of a score.

use serde::Serialize;

use crate::cases::Plan;
use crate::judge::{Fault, Job, Judge, Made, Runner, Supply, unsearchable};
use crate::model::interface::Part;
use crate::model::report::Usage;
use crate::model::value::size_of_all;
use crate::model::verdict::Verdict;
use crate::problem::Problem;
use crate::sandbox::Cancel;

const MAX_POINTS: usize = 12;
/// Slopes are fitted over the largest sizes, which must span at least this factor.
const SPAN: f64 = 16.0;
/// In powers of the input's size. An extra logarithm adds about 0.1, an extra square root 0.5.
const ALIKE_BELOW: f64 = 0.25;
const FASTER_ABOVE: f64 = 0.4;
/// Below this time for a call, what is measured is the call and not the work.
const MEASURABLE_MS: f64 = 0.01;
const REPEATS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    LikeTheReference,
    Faster,
    CannotTell,
}

#[derive(Debug, Serialize)]
pub struct Point {
    /// How many values the input holds, or its first number when it has no lengths.
    pub size: usize,
    pub submission: Usage,
    pub reference: Usage,
    /// It ran out of time here, so its figure is only a lower bound.
    pub timed_out: bool,
}

#[derive(Debug, Serialize)]
pub struct Growth {
    pub conclusion: Conclusion,
    pub reason: String,
    pub points: Vec<Point>,
}

impl Growth {
    fn cannot_tell(reason: impl Into<String>, points: Vec<Point>) -> Self {
        Self { conclusion: Conclusion::CannotTell, reason: reason.into(), points }
    }
}

pub fn measure(judge: &Judge, job: &Job, cancel: &Cancel) -> Result<Growth, Fault> {
    let problem = &*job.problem;
    let Some(reference) = problem.reference.as_ref().filter(|_| unsearchable(problem).is_none()) else {
        return Ok(Growth::cannot_tell(unsearchable(problem).unwrap_or_default(), Vec::new()));
    };
    let Ok(program) = judge.build(problem, &job.submission.source, cancel)? else {
        return Ok(Growth::cannot_tell("it does not build", Vec::new()));
    };
    let mut own = Runner::new(&program, problem.limits, cancel)?;
    let mut reference =
        Runner::new(&judge.build_part(problem, reference, Part::Solution, cancel)?, problem.limits, cancel)?;
    let mut points = Vec::new();
    for (size, input) in ladder(judge, problem, cancel)? {
        let ((verdict, submission), (its_verdict, reference)) =
            (time(&mut own, &input)?, time(&mut reference, &input)?);
        if its_verdict != Verdict::Accepted || !matches!(verdict, Verdict::Accepted | Verdict::TimeLimit) {
            let stopped = format!("it stops with {} at size {size}", verdict.label().to_lowercase());
            let so_far = conclude(points);
            let is_settled = so_far.conclusion == Conclusion::Faster || verdict == Verdict::Accepted;
            return Ok(if is_settled { so_far } else { Growth::cannot_tell(stopped, so_far.points) });
        }
        points.push(Point { size, submission, reference, timed_out: verdict == Verdict::TimeLimit });
        if verdict == Verdict::TimeLimit {
            break;
        }
    }
    let mut growth = conclude(points);
    growth.points.drain(..growth.points.len().saturating_sub(MAX_POINTS));
    Ok(growth)
}

/// Inputs that double in every dimension, up to the largest allowed.
fn ladder(judge: &Judge, problem: &Problem, cancel: &Cancel) -> Result<Vec<(usize, Vec<u8>)>, Fault> {
    let mut supply = Supply::new(judge, problem, cancel)?;
    let has_lengths = problem.signature().types().any(|ty| ty.levels() > 0);
    let size_of =
        |made: &Made| match made.input.iter().find_map(|value| value.to_string().parse().ok()).filter(|_| !has_lengths)
        {
            Some(number) => number,
            None => size_of_all(&made.input),
        };
    let (mut ladder, mut stalls): (Vec<(usize, Vec<u8>)>, _) = (Vec::new(), 0);
    for doubling in 1..usize::BITS {
        let mut drawn = None;
        for attempt in 0..10 {
            drawn = supply
                .draw(&[Plan::for_size(1 << doubling, attempt)], &problem.constraints, problem.widest_size())?
                .pop()
                .and_then(Result::ok);
            if drawn.is_some() {
                break;
            }
        }
        match drawn.map(|made| (size_of(&made), made.bytes)) {
            Some((size, bytes)) if ladder.last().is_none_or(|(last, _)| size as f64 > *last as f64 * 1.2) => {
                ladder.push((size, bytes))
            }
            // The first sizes may all lie below the smallest allowed.
            _ if ladder.len() < 2 && doubling < 20 => {}
            _ if stalls == 1 => break,
            _ => stalls += 1,
        }
    }
    Ok(ladder)
}

/// The CPU time of one call, and the memory of a test. A quick call is repeated in one process, and that process's
/// own cost is taken off, since it would hide the call.
fn time(runner: &mut Runner, input: &[u8]) -> Result<(Verdict, Usage), Fault> {
    let single = runner.fresh(input, None)?;
    let mut usage = single.usage;
    if single.verdict == Verdict::Accepted && usage.time_ms < 50.0 {
        let mut least = |copies: usize| {
            (0..REPEATS).try_fold(f64::MAX, |least, _| {
                Ok::<_, Fault>(runner.repeated(input, copies)?.map_or(least, |time| least.min(time)))
            })
        };
        let (idle, copies) = (
            least(0)?,
            ((8 << 20) / input.len().max(1)).clamp(1, (15.0 / (usage.time_ms - 0.5).max(0.02)).max(1.0) as usize),
        );
        usage.time_ms = Some((least(copies)? - idle) / copies as f64)
            .filter(|time| *time <= usage.time_ms)
            .unwrap_or(usage.time_ms)
            .max(1e-4);
    }
    Ok((single.verdict, usage))
}

fn conclude(points: Vec<Point>) -> Growth {
    let Some(last) = points.last() else { return Growth::cannot_tell("no input could be measured", points) };
    let Some(start) = points.iter().rposition(|point| point.size as f64 * SPAN <= last.size as f64) else {
        return Growth::cannot_tell("the sizes that it could be run on are too close together", points);
    };
    let slope = |time: fn(&Point) -> f64| {
        fit(points[start..].iter().map(|point| ((point.size.max(1) as f64).ln(), time(point).max(1e-4).ln())).collect())
    };
    let (own, reference) = (slope(|point| point.submission.time_ms), slope(|point| point.reference.time_ms));
    let slopes = format!(
        "time goes with size to the power {}{own:.1}, and the reference's to the power {reference:.1}",
        if last.timed_out { "of at least " } else { "" }
    );
    // A slower solution leaves the fixed cost of a call behind sooner, which alone makes its slope look steeper.
    let is_clearly_slower = last.submission.time_ms > 3.0 * last.reference.time_ms;
    let excess = own
        - if last.reference.time_ms < 10.0 * MEASURABLE_MS && own < 1.0 + FASTER_ABOVE {
            reference.max(1.0)
        } else {
            reference
        };
    let (conclusion, reason) = match excess {
        _ if last.submission.time_ms < MEASURABLE_MS => {
            (Conclusion::CannotTell, "even the largest input is too quick to measure".into())
        }
        FASTER_ABOVE.. if is_clearly_slower => (Conclusion::Faster, slopes),
        _ if last.timed_out => (Conclusion::CannotTell, format!("it runs out of time at size {}", last.size)),
        ..ALIKE_BELOW if own - reference < FASTER_ABOVE => (Conclusion::LikeTheReference, slopes),
        _ => (Conclusion::CannotTell, format!("the difference is too small to be sure of: {slopes}")),
    };
    Growth { conclusion, reason, points }
}

/// The slope of the least-squares line.
fn fit(points: Vec<(f64, f64)>) -> f64 {
    let mean = |part: fn(&(f64, f64)) -> f64| points.iter().map(part).sum::<f64>() / points.len() as f64;
    let (x, y) = (mean(|point| point.0), mean(|point| point.1));
    (mean(|point| point.0 * point.1) - x * y) / (mean(|point| point.0 * point.0) - x * x)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conclusion(sizes: std::ops::Range<u32>, own: fn(f64) -> f64) -> Conclusion {
        let usage = |time_ms| Usage { time_ms, memory_kib: 0 };
        let point = |size: usize| Point {
            size,
            submission: usage(own(size as f64)),
            reference: usage(size as f64 * 1e-5),
            timed_out: false,
        };
        conclude(sizes.map(|doubling| point(1 << doubling)).collect()).conclusion
    }

    #[test]
    fn a_constant_or_a_logarithm_is_alike_and_a_power_is_faster() {
        assert_eq!(conclusion(4..17, |n| n * 1e-3), Conclusion::LikeTheReference);
        assert_eq!(conclusion(4..17, |n| n * n.log2() * 1e-5), Conclusion::LikeTheReference);
        assert_eq!(conclusion(4..17, |n| n * n.sqrt() * 1e-5), Conclusion::Faster);
        assert_eq!(conclusion(4..7, |n| n * n), Conclusion::CannotTell);
    }
}
