//! Builds one submission, runs it on every test, and scores it.

use std::borrow::Cow;
use std::ops::ControlFlow;

use super::outcome::Outcome;
use super::runner::Runner;
use super::{Case, Fault, Job, Judge, Lane, Suite, Sweep, kind, show_input, show_output};
use crate::language::{self, BuildRequest, CompileError, Profile, Program, RUST};
use crate::model::code_rules::Style;
use crate::model::judgement::{Evidence, Judgement, Keep, Obstacle, TestOutcome};
use crate::model::report::{GroupResult, Usage};
use crate::model::score::{Credit, earned, points_for};
use crate::model::verdict::Verdict;
use crate::parallel;
use crate::problem::{Label, MANIFEST, Problem};
use crate::sandbox::Cancel;

/// A hidden test with more input and answer than this is too large to keep with every judgement.
const MAX_KEPT_BYTES: usize = 2048;

/// Progress, in order. It starts again when a job is run a second time.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    Building,
    Running {
        total: usize,
    },
    #[cfg_attr(not(feature = "web"), expect(dead_code))]
    Tested(&'a TestOutcome),
    /// The verdict is final, and the advice is yet to come.
    Judged(&'a Judgement),
}

/// What else is running while a test is timed.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    Crowded,
    Alone,
}

impl Judge {
    pub fn judge(
        &self,
        job: &Job,
        timing: Timing,
        cancel: &Cancel,
        events: &mut dyn FnMut(Event),
    ) -> Result<Judgement, Fault> {
        let problem = &*job.problem;
        let examples_only = job.options.examples_only || problem.is_examples_only();
        events(Event::Building);
        let (built, suite) = parallel::both(
            self.lanes(),
            || self.build_by_rules(job, cancel),
            || self.suite(problem, examples_only, cancel),
        );
        let (built, suite) = (built?, suite?);
        let language = self.languages().of_source(&job.submission.files.main);
        let mut judgement = Judgement {
            examples_only,
            practice: problem.practice && !examples_only,
            total: suite.labels().count(),
            language: Some(language.name.clone()),
            time_limit_ms: Some(language.limits(problem.limits).time_ms),
            reference: Usage::peak(suite.cases.iter().filter_map(|case| case.reference)),
            ..self.blank(job)
        };
        let mut style = None;
        match built {
            Err(error) => judgement.obstacle = Some(Obstacle::Build(error)),
            Ok((program, found)) => {
                style = found;
                judgement.notes.clone_from(&program.notes);
                judgement.notes.extend(style.iter().flat_map(|style| problem.rules.notes(style)));
                events(Event::Running { total: judgement.total });
                self.run_tests(problem, &program, &suite, timing, cancel, &mut |case, mut outcome| {
                    let is_asked_for = !case.label.hidden || job.options.keep == Keep::Everything;
                    let is_first_failure = outcome.verdict.is_failure() && judgement.first_failure().is_none();
                    if is_asked_for || is_first_failure {
                        self.trace_panic(job, &case.input, &mut outcome, cancel)?;
                    }
                    let bytes = case.input.len() + case.expected.len() + outcome.answer.as_ref().map_or(0, Vec::len);
                    let is_kept = is_asked_for || is_first_failure && bytes <= MAX_KEPT_BYTES;
                    let evidence = is_kept.then(|| evidence(case, &outcome, problem));
                    let test = record(case, outcome, evidence, job);
                    events(Event::Tested(&test));
                    judgement.tests.push(test);
                    Ok(())
                })?;
                if judgement.tests.iter().all(|test| test.verdict != Verdict::Accepted) {
                    kind::of(problem).check_runtime(self, problem, language, cancel)?;
                }
            }
        }
        add_scores(&mut judgement, problem, &suite, style.as_ref());
        Ok(judgement)
    }

    /// The program, with its style if the problem has rules for its language.
    fn build_by_rules(
        &self,
        job: &Job,
        cancel: &Cancel,
    ) -> Result<Result<(Program, Option<Style>), CompileError>, Fault> {
        let rules = &job.problem.rules;
        let is_rust = self.languages().of_source(&job.submission.files.main).name == RUST;
        if rules.is_empty() || !is_rust {
            return Ok(self.build_submission(job, cancel)?.map(|program| (program, None)));
        }
        if let Err(refusal) = self.check_language(job)? {
            return Ok(Err(refusal));
        }
        match self.tools()?.builder.build_by_rules(&self.with_lanes(&job.build_request()), rules, cancel) {
            Ok(built) => Ok(built.map(|(program, style)| (program, Some(style)))),
            Err(language::Error::Rules(fault)) => {
                Err(Fault::Problem(format!("{}: {fault}", job.problem.files.shown(MANIFEST))))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Tests may run side by side, but they are counted in order, so that the outcome never depends on that.
    pub(super) fn run_tests(
        &self,
        problem: &Problem,
        program: &Program,
        suite: &Suite,
        timing: Timing,
        cancel: &Cancel,
        on_outcome: &mut dyn FnMut(&Case, Outcome) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let mut skipping = Skipping { problem, time_outs: 0, failed_groups: vec![false; problem.groups.len()] };
        let lanes = if timing == Timing::Crowded { self.lanes() } else { 1 };
        let new_lane = |cancel: &Cancel| -> Result<Lane, Fault> {
            let mut lane = Lane::new(self, problem, program, cancel)?;
            if timing == Timing::Crowded {
                lane.runner.allow_overtime();
            }
            Ok(lane)
        };
        let tests: Vec<_> = suite.cases.iter().map(Test::Single).chain(suite.sweep.iter().map(Test::Sweep)).collect();
        let mut next = 0;
        while let rest @ [first, ..] = &tests[next..] {
            if skipping.covers(first.label()) {
                on_outcome(&first.unrun_case(), Outcome::blank(Verdict::Skipped))?;
                next += 1;
                continue;
            }
            let stretch = &cancel.part(None);
            let lane = || {
                let mut lane = new_lane(stretch);
                move |index: usize| rest[index].run(lane.as_mut().map_err(|fault| fault.clone())?)
            };
            let mut counted = Ok(());
            parallel::in_order(lanes, rest.len(), lane, |index, ran| {
                next += 1;
                counted = ran.and_then(|(case, outcome)| {
                    skipping.count(&case, outcome.verdict);
                    on_outcome(&case, outcome)
                });
                if counted.is_ok() && !rest.get(index + 1).is_some_and(|test| skipping.covers(test.label())) {
                    return ControlFlow::Continue(());
                }
                stretch.cancel();
                ControlFlow::Break(())
            });
            counted?;
        }
        Ok(())
    }

    /// A panic inside the standard library, such as an overflow in `sum()`, does not know the student's line.
    /// Line tables would slow every build, so only now is the file built with them and run again.
    pub(super) fn trace_panic(
        &self,
        job: &Job,
        input: &[u8],
        outcome: &mut Outcome,
        cancel: &Cancel,
    ) -> Result<(), Fault> {
        if let Some(cause) = &mut outcome.cause
            && outcome.has_panicked
            && cause.line.is_none()
            && let Ok(program) =
                self.build_request(&BuildRequest { profile: Profile::Traced, ..job.build_request() }, cancel)?
        {
            let traced = Runner::new(&program, job.problem.limits.generous(), cancel)?.fresh(input, None)?;
            cause.line = traced.cause.and_then(|traced| traced.line);
        }
        Ok(())
    }
}

/// One piece of work for a lane.
#[derive(Clone, Copy)]
enum Test<'a> {
    Single(&'a Case),
    Sweep(&'a Sweep),
}

impl<'a> Test<'a> {
    fn label(self) -> &'a Label {
        match self {
            Self::Single(case) => &case.label,
            Self::Sweep(sweep) => &sweep.label,
        }
    }

    fn unrun_case(self) -> Cow<'a, Case> {
        match self {
            Self::Single(case) => Cow::Borrowed(case),
            Self::Sweep(sweep) => Cow::Owned(sweep.case(&sweep.probes[0])),
        }
    }

    fn run(self, lane: &mut Lane) -> Result<(Cow<'a, Case>, Outcome), Fault> {
        match self {
            Self::Single(case) => Ok((Cow::Borrowed(case), lane.test(&case.input, &case.expected)?)),
            Self::Sweep(sweep) => lane.sweep(sweep).map(|(case, outcome)| (Cow::Owned(case), outcome)),
        }
    }
}

/// Spares the wait for a solution that keeps running out of time.
struct Skipping<'a> {
    problem: &'a Problem,
    time_outs: usize,
    failed_groups: Vec<bool>,
}

impl Skipping<'_> {
    fn count(&mut self, case: &Case, verdict: Verdict) {
        self.time_outs += usize::from(verdict == Verdict::TimeLimit);
        self.failed_groups[case.label.group] |= verdict != Verdict::Accepted;
    }

    fn covers(&self, &Label { group, .. }: &Label) -> bool {
        kind::of(self.problem).skips(self.time_outs, &self.problem.groups[group], self.failed_groups[group])
    }
}

pub(super) fn evidence(case: &Case, outcome: &Outcome, problem: &Problem) -> Box<Evidence> {
    let (input, expected) =
        case.shown.get_or_init(|| (show_input(&case.input, problem), show_output(&case.expected, problem))).clone();
    let actual = match &outcome.answer {
        Some(answer) if *answer == case.expected => expected.clone(),
        answer => answer.as_ref().and_then(|answer| show_output(answer, problem)),
    };
    let expected = outcome.expected_excerpt.as_ref().map_or(expected, |excerpt| show_output(excerpt, problem));
    Box::new(Evidence {
        input,
        expected,
        actual,
        difference: outcome.difference.clone(),
        printed: (outcome.verdict != Verdict::Skipped).then(|| outcome.printed.clone()),
    })
}

pub(super) fn record(case: &Case, mut outcome: Outcome, evidence: Option<Box<Evidence>>, job: &Job) -> TestOutcome {
    if let Some(cause) = &mut outcome.cause {
        // The line comes from the submission's process, which could put any number there.
        let last = job.submission.files.main.text.lines().count();
        cause.line = cause.line.filter(|line| *line <= last || cause.file.is_some());
    }
    TestOutcome {
        name: case.label.name.clone(),
        group: job.problem.groups[case.label.group].name.clone(),
        hidden: case.label.hidden,
        verdict: outcome.verdict,
        credit: if outcome.verdict == Verdict::Accepted { outcome.credit } else { Credit::NONE },
        usage: outcome.usage,
        cause: outcome.cause,
        evidence,
    }
}

fn add_scores(judgement: &mut Judgement, problem: &Problem, suite: &Suite, style: Option<&Style>) {
    let mut credits = vec![Vec::new(); problem.groups.len()];
    for (index, label) in suite.labels().enumerate() {
        credits[label.group].push(judgement.tests.get(index).map_or(Credit::NONE, |test| test.credit));
    }
    let of_tests = earned(&problem.groups, &credits);
    let credit = style.map_or(of_tests, |style| problem.rules.credit(of_tests, style));
    judgement.credit = (!judgement.examples_only).then_some(credit);
    judgement.score = judgement.credit.map(|credit| points_for(credit, problem.points.into()));
    let groups = problem.groups.iter().zip(credits).filter(|(_, credits)| !credits.is_empty());
    judgement.groups = groups
        .map(|(group, credits)| GroupResult {
            name: group.name.clone(),
            weight: group.weight,
            all_or_nothing: group.all_or_nothing,
            passed: credits.iter().filter(|credit| **credit == Credit::FULL).count(),
            total: credits.len(),
        })
        .collect();
}
