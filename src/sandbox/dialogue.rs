//! Runs a program in conversation with an interactor.
//!
//! ```text
//! program ── stdout ──▶ grader ── stdin ───▶ interactor
//! program ◀── stdin ─── grader ◀── stdout ── interactor
//! ```
//!
//! Which of two processes ends first is a race, so nothing here depends on that. When the program fails, the interactor
//! gets all that it said but not the end of its input. It then either rules on what it has heard, or is left waiting.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags};
use rustix::io::ioctl_fionbio;
use rustix::process::Pid;

use super::relay::{Relay, Speaker, Transcript};
use super::session::KEPT_PRINTS;
use super::spawn::pipe;
use super::tool::{self, KEPT_OUTPUT, Started};
use super::watch::{TICK, Watch, wait_for};
use super::{Budget, Cancel, Ending, Error, Exceeded, Run, Session, Tool, failed_to, platform};

/// Where the system does not tell what a process waits for, this much silence is taken for waiting.
const SILENCE: Duration = Duration::from_millis(200);

pub struct Dialogue {
    pub program: Run,
    /// `None` if the program failed, and left it waiting.
    pub interactor: Option<Run>,
    /// Whether each was waiting for the other when the program's time for sleep ran out.
    pub is_deadlock: bool,
}

/// `start` makes a session that reads the pipe. The program is stopped once the interactor ends, unless it `approves`.
pub fn converse(
    start: impl FnOnce(&PipeReader) -> Result<Session, Error>,
    budget: Budget,
    interactor: Tool,
    approves: &dyn Fn(&Run) -> bool,
    transcript: &mut Transcript,
    cancel: &Cancel,
) -> Result<Dialogue, Error> {
    let pipes = || io::Result::Ok((feeding_pipe()?, feeding_pipe()?, pipe()?));
    let ((program_input, to_program), (judge_input, to_judge), (from_judge, judge_output)) =
        pipes().map_err(failed_to("make a pipe"))?;
    let session = start(&program_input)?;
    let judge_budget = interactor.budget;
    let Started { pid, prints, ended, parent } = tool::start(interactor, judge_input.into(), Some(judge_output))?;
    let mut parent = Some(parent);
    let mut judge = Side::new(pid, Watch::new(judge_budget, KEPT_OUTPUT, &prints, None), ended.as_fd());
    let watch = Watch::new(budget, KEPT_PRINTS, &session.prints, None);
    let mut program = Side::new(session.fork()?, watch, session.control.as_fd());
    let mut questions = Relay::new(Speaker::Program, &session.replies, to_judge);
    let mut replies = Relay::new(Speaker::Judge, &from_judge, to_program);

    let mut buffer = vec![0; 64 << 10];
    let (mut is_deadlock, mut is_left_waiting) = (false, false);
    let (mut sampled, mut moved) = (Instant::now(), Instant::now());
    while program.run.is_none() || judge.run.is_none() {
        let mut polled: Vec<_> =
            program.awaited().chain(judge.awaited()).chain(questions.awaited()).chain(replies.awaited()).collect();
        wait_for(&mut polled, TICK)?;
        let ready: Vec<_> =
            polled.iter().filter(|fd| !fd.revents().is_empty()).map(|fd| fd.as_fd().as_raw_fd()).collect();
        let is_ready = |fd: BorrowedFd| ready.contains(&fd.as_raw_fd());
        let [program_news, judge_news] = [&program, &judge].map(|side| side.news(is_ready));
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }

        // All that a side said is in its pipe by the time that it has ended, so a pump that moves nothing has heard it all.
        let has_asked = questions.pump(&mut buffer, transcript)?;
        let has_replied = replies.pump(&mut buffer, transcript)?;
        if has_asked || has_replied {
            moved = Instant::now();
        }
        if program.run.is_some() && !has_asked && questions.is_empty() && !program.has_failed() {
            questions.hang_up();
        }
        // An interactor may close its output to end the program's input, and go on listening.
        if (judge.run.is_some() && !has_replied || replies.is_closed()) && replies.is_empty() {
            replies.hang_up();
        }
        if questions.heard > budget.reply_bytes {
            program.exceed(Exceeded::Reply);
        }
        program.attend(program_news, |watch| session.collect(watch))?;
        judge.attend(judge_news, |watch| watch.finish(&parent.take().ok_or(Error::Cancelled)?.join()?))?;
        if program.run.is_some() {
            replies.hang_up();
        }
        if let Some(run) = &judge.run {
            questions.hang_up();
            if !approves(run) {
                program.stop();
            }
        }

        if sampled.elapsed() >= TICK {
            // A long gap means that we were suspended or starved, and says little about the processes.
            let elapsed = sampled.elapsed().min(10 * TICK);
            let is_quiet = moved < sampled;
            let [program_waits, judge_waits] = [&program, &judge].map(|side| side.waits(moved.elapsed()));
            let is_stuck = is_quiet && program_waits && judge_waits;
            // Waiting for the other side is not a side's own time, unless that one waits too.
            program.sample(elapsed, program_waits && !is_stuck && judge.run.is_none())?;
            judge.sample(elapsed, judge_waits)?;
            is_deadlock |= is_stuck && program.exceeded() == Some(Exceeded::Sleep);
            let will_not_rule = is_quiet && judge_waits || judge.exceeded().is_some();
            if is_deadlock || will_not_rule && program.has_failed() {
                is_left_waiting = true;
                judge.stop();
            }
            sampled = Instant::now();
        }
    }
    while questions.pump(&mut buffer, transcript)? && questions.heard <= budget.reply_bytes {}
    while replies.pump(&mut buffer, transcript)? && replies.heard <= judge_budget.output_bytes {}
    let interactor = if is_left_waiting { None } else { judge.run.take() };
    Ok(Dialogue { program: program.run.take().ok_or(Error::Cancelled)?, interactor, is_deadlock })
}

/// A pipe whose writing end never blocks.
fn feeding_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    ioctl_fionbio(&writer, true)?;
    Ok((reader, writer))
}

/// One of the two processes. It has a watch until it has ended, and then a run.
struct Side<'a> {
    pid: Pid,
    ended: BorrowedFd<'a>,
    watch: Option<Watch<'a>>,
    run: Option<Run>,
}

#[derive(Clone, Copy)]
enum News {
    Nothing,
    Printed,
    Ended,
}

impl<'a> Side<'a> {
    fn new(pid: Pid, watch: Watch<'a>, ended: BorrowedFd<'a>) -> Self {
        Self { pid, ended, watch: Some(watch), run: None }
    }

    fn awaited(&self) -> impl Iterator<Item = PollFd<'_>> {
        let descriptors = self.watch.iter().flat_map(|watch| [Some(self.ended), watch.open_prints()]).flatten();
        descriptors.map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN))
    }

    fn news(&self, is_ready: impl Fn(BorrowedFd) -> bool) -> News {
        match &self.watch {
            Some(_) if is_ready(self.ended) => News::Ended,
            Some(watch) if watch.open_prints().is_some_and(is_ready) => News::Printed,
            _ => News::Nothing,
        }
    }

    fn attend(&mut self, news: News, collect: impl FnOnce(Watch) -> Result<Run, Error>) -> Result<(), Error> {
        match (news, &mut self.watch) {
            (News::Ended, watch) => self.run = watch.take().map(collect).transpose()?,
            (News::Printed, Some(watch)) => drop(watch.read()?),
            _ => {}
        }
        if self.exceeded().is_some() {
            self.stop();
        }
        Ok(())
    }

    fn waits(&self, silence: Duration) -> bool {
        self.watch.is_some() && platform::waits_on_pipe(self.pid).unwrap_or(silence > SILENCE)
    }

    fn sample(&mut self, elapsed: Duration, is_excused: bool) -> Result<(), Error> {
        self.watch.as_mut().map_or(Ok(()), |watch| watch.sample(self.pid, elapsed, is_excused))
    }

    fn exceed(&mut self, limit: Exceeded) {
        match (&mut self.watch, &mut self.run) {
            (Some(watch), _) => watch.exceeded = watch.exceeded.or(Some(limit)),
            (_, Some(run)) if run.ending == Ending::Exited(0) => run.ending = Ending::Exceeded(limit),
            _ => {}
        }
    }

    fn exceeded(&self) -> Option<Exceeded> {
        self.watch.as_ref()?.exceeded
    }

    fn has_failed(&self) -> bool {
        self.run.as_ref().is_some_and(|run| run.ending != Ending::Exited(0))
    }

    fn stop(&mut self) {
        if let Some(watch) = &mut self.watch {
            watch.stop(self.pid);
        }
    }
}

impl Drop for Side<'_> {
    fn drop(&mut self) {
        self.stop();
    }
}
