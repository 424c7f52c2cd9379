//! Runs one program on inputs: each in a fresh process, or many in one.

use std::io::{BufRead, Write};
use std::time::Duration;

use super::outcome::Outcome;
use super::{Fault, Judge};
use crate::language::{Program, Reply, frame_inputs, parse_replies};
use crate::model::interface::{Part, Source};
use crate::model::judgement::Judgement;
use crate::model::limits::{Limits, MIB};
use crate::model::reason::{Cause, Reason};
use crate::model::verdict::Verdict;
use crate::problem::Problem;
use crate::sandbox::{self, Budget, Cancel, Run, Session, Tool, Transcript};

const TIME_TO_START: Duration = Duration::from_millis(150);
const MAX_REPLY_BYTES: u64 = 64 * MIB;

/// A time-out by less than this share of the limit may be the doing of other work on the machine.
const NEAR_MISS: f64 = 0.5;

/// Whether a judgement that was timed in a crowd has a time-out that deserves another run. One that came with heavy
/// printing has the verdict `OutputLimit`.
pub fn is_near_miss(judgement: &Judgement) -> bool {
    let near = judgement.time_limit_ms.map_or(0.0..0.0, |limit| limit as f64..limit as f64 * (1.0 + NEAR_MISS));
    let is_stopped = |verdict| matches!(verdict, Verdict::TimeLimit | Verdict::OutputLimit);
    judgement.tests.iter().any(|test| is_stopped(test.verdict) && near.contains(&test.usage.time_ms))
}

pub struct Runner {
    /// Started when it is first needed. A crate has none of its own, but one for each program of tests.
    session: Option<Session>,
    /// Keeps its files for as long as the session runs.
    program: Program,
    /// As they apply to its language.
    limits: Limits,
    time_factor: f64,
    stack_bytes: u64,
    budget: Budget,
    most_time: Duration,
    cancel: Cancel,
    /// The CPU time of all its shared runs so far.
    pub spent: Duration,
}

impl Runner {
    pub fn new(program: &Program, limits: Limits, cancel: &Cancel) -> Result<Self, Fault> {
        // Less than the memory limit, so that endless recursion is seen as a stack overflow.
        let stack_mib = (limits.memory_mib / 4 * 3).min(limits.memory_mib - 4).min(1024);
        Self::with_stack(program, limits, stack_mib * MIB, cancel)
    }

    pub fn with_stack(program: &Program, limits: Limits, stack_bytes: u64, cancel: &Cancel) -> Result<Self, Fault> {
        let (plain_ms, limits) = (limits.time_ms, program.language().limits(limits));
        let (memory_bytes, output_bytes) = (limits.memory_mib * MIB, limits.output_mib * MIB);
        let budget = Budget {
            time: limits.time(),
            overtime: Duration::ZERO,
            memory_bytes,
            output_bytes,
            reply_bytes: MAX_REPLY_BYTES,
        };
        Ok(Self {
            session: None,
            most_time: budget.time.mul_f64(1.0 + NEAR_MISS),
            program: program.clone(),
            time_factor: limits.time_ms as f64 / plain_ms as f64,
            stack_bytes,
            limits,
            budget,
            cancel: cancel.clone(),
            spent: Duration::ZERO,
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    fn session(&mut self) -> Result<&mut Session, sandbox::Error> {
        let started =
            self.session.take().map_or_else(|| self.program.start(self.stack_bytes, self.most_time, None), Ok)?;
        Ok(self.session.insert(started))
    }

    /// Gives its runs the time that those of `other` have.
    pub fn time_like(&mut self, other: &Self) {
        (self.budget.time, self.budget.overtime) = (other.budget.time, other.budget.overtime);
    }

    /// As it applies to its language.
    pub fn time_limit(&self) -> Duration {
        self.budget.time
    }

    /// Lets a test overrun, to show whether it was a near miss. That never changes what a given time earns.
    pub fn allow_overtime(&mut self) {
        self.budget.overtime = self.budget.time.mul_f64(NEAR_MISS);
    }

    /// One test. With the length of the right answer, a far longer one is cut short.
    pub fn fresh(&mut self, input: &[u8], answer_bytes: Option<usize>) -> Result<Outcome, Fault> {
        let reply_bytes = answer_bytes.map_or(MAX_REPLY_BYTES, |bytes| MIB + 2 * bytes as u64);
        let (budget, cancel) = (Budget { reply_bytes, ..self.budget }, self.cancel.clone());
        let ran = self.session()?.run(&frame_inputs([input]), budget, &cancel);
        self.conclude(ran.map(|(run, reply)| Outcome::of(&run, parse_replies(&reply).next(), &self.limits)))
    }

    /// One run with less time, which counts as `spent`. A whole program also needs time to start.
    pub fn within(
        &mut self,
        time: Duration,
        run: impl FnOnce(&mut Self) -> Result<Outcome, Fault>,
    ) -> Result<Outcome, Fault> {
        let usual = self.budget;
        self.budget.time = (time + TIME_TO_START).mul_f64(self.time_factor).min(usual.time);
        let outcome = run(self);
        self.budget = usual;
        outcome.inspect(|outcome| self.spent += Duration::from_secs_f64(outcome.usage.time_ms / 1000.0))
    }

    /// One run of a whole program.
    pub fn streamed(&mut self, stdin: &mut dyn BufRead, stdout: &mut dyn Write) -> Result<Outcome, Fault> {
        let budget = Budget { reply_bytes: self.budget.output_bytes, ..self.budget };
        let cancel = self.cancel.clone();
        let ran = self.session()?.stream(stdin, stdout, budget, &cancel);
        self.conclude(ran.map(|run| Outcome::of_program(run, &self.program.file_name, self.stack_bytes, &self.limits)))
    }

    /// One run of a whole program in conversation. It gives the interactor's run too, unless that was left waiting.
    pub fn conversed(
        &self,
        interactor: Tool,
        approves: &dyn Fn(&Run) -> bool,
        transcript: &mut Transcript,
    ) -> Result<(Outcome, Option<Run>), Fault> {
        let budget = Budget { reply_bytes: self.budget.output_bytes, ..self.budget };
        let start = |input: &_| self.program.start(self.stack_bytes, budget.time + budget.overtime, Some(input));
        let mut judged = None;
        let outcome =
            sandbox::converse(start, budget, interactor, approves, transcript, &self.cancel).map(|dialogue| {
                judged = dialogue.interactor;
                let mut outcome =
                    Outcome::of_program(dialogue.program, &self.program.file_name, self.stack_bytes, &self.limits);
                if dialogue.is_deadlock {
                    outcome.cause = Some(Cause::new(Reason::BothWait, None));
                }
                outcome
            });
        Ok((self.conclude(outcome)?, judged))
    }

    /// A crash counts only if the test had the limits that it was promised.
    fn conclude(&self, outcome: Result<Outcome, sandbox::Error>) -> Result<Outcome, Fault> {
        let has_crashed = match &outcome {
            Ok(outcome) => matches!(outcome.verdict, Verdict::RuntimeError | Verdict::MemoryLimit),
            Err(error) => matches!(error, sandbox::Error::Launcher(_) | sandbox::Error::Killed(_)),
        };
        if has_crashed {
            self.check_limits()?;
        }
        let mut outcome = outcome?;
        // `dbg!`, panics and tracebacks name the file as it was built.
        let Program { file_name, path, .. } = &self.program;
        for after in [":", "\", line "] {
            outcome.printed = outcome.printed.replace(&format!("{file_name}{after}"), &format!("{path}{after}"));
        }
        Ok(outcome)
    }

    /// Whether the limits that the grader inherited leave a test what it is promised.
    pub fn check_limits(&self) -> Result<(), sandbox::Error> {
        // A function runs on a thread, whose stack no inherited limit bounds.
        let stack_bytes = if self.program.is_library() { 0 } else { self.stack_bytes };
        sandbox::check_limits(&self.budget, stack_bytes, 0)
    }

    /// As many of the inputs as one process gets through in `time`, and always at least one.
    /// An input is blamed for the end of the process only when it had the process to itself.
    pub fn shared(&mut self, inputs: &[&[u8]], time: Duration) -> Result<Vec<Outcome>, Fault> {
        let budget = Budget { time: time.mul_f64(self.time_factor).min(self.budget.time), ..self.budget };
        let cancel = self.cancel.clone();
        let (run, reply) = self.session()?.run(&frame_inputs(inputs.iter().copied()), budget, &cancel)?;
        self.spent += run.cpu;
        let replies: Vec<Reply> = parse_replies(&reply).take(inputs.len()).collect();
        if replies.is_empty() {
            return Ok(vec![Outcome::of(&run, None, &self.limits)]);
        }
        Ok(replies.into_iter().map(Outcome::of_reply).collect())
    }

    /// The CPU time in milliseconds of a process that answers `copies` of one input. `None` if it does not get through them.
    pub fn repeated(&mut self, input: &[u8], copies: usize) -> Result<Option<f64>, Fault> {
        let (budget, cancel) = (self.budget, self.cancel.clone());
        let (run, reply) = self.session()?.run(&frame_inputs(std::iter::repeat_n(input, copies)), budget, &cancel)?;
        Ok((parse_replies(&reply).count() == copies).then_some(run.cpu.as_secs_f64() * 1000.0))
    }

    /// Every input, in as few processes as it takes.
    pub fn all(&mut self, inputs: &[&[u8]]) -> Result<Vec<Outcome>, Fault> {
        let mut outcomes = Vec::with_capacity(inputs.len());
        while outcomes.len() < inputs.len() {
            outcomes.extend(self.shared(&inputs[outcomes.len()..], self.budget.time)?);
        }
        Ok(outcomes)
    }
}

/// A running checker, validator or generator.
pub struct Helper {
    pub runner: Runner,
    pub path: String,
}

impl Helper {
    pub fn start(
        judge: &Judge,
        problem: &Problem,
        source: &Source,
        part: Part,
        cancel: &Cancel,
    ) -> Result<Self, Fault> {
        let program = judge.build_part(problem, source, part, cancel)?;
        Ok(Self { runner: Runner::new(&program, problem.limits.generous(), cancel)?, path: source.path.clone() })
    }
}
