//! `gauntlet test --watch`: one loop over saves and keys. Each run has a thread, and a newer save cancels it.

use std::collections::VecDeque;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::select::Selection;
use super::{Context, Exit};
use crate::model::report::Report;
use crate::practice::saves::{Saves, Surroundings};
use crate::practice::{clock, progress, summary};
use crate::render::style::Tone;
use crate::sandbox::Cancel;
use crate::store::Store;
use crate::workspace::Workspace;

const LOOK_EVERY: Duration = Duration::from_millis(15);
const RESCAN_EVERY: Duration = Duration::from_secs(1);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";
const CONTROL_C: u8 = 3;
const CONTROL_D: u8 = 4;

/// What to watch, and how to test it.
pub struct Watched<'a> {
    pub context: &'a Context,
    pub targets: &'a [String],
    pub problem: Option<&'a str>,
    pub test: &'a (dyn Fn(&Workspace, Selection, &Cancel) -> anyhow::Result<Report> + Sync),
    /// Keeps the failing input of the last run as one of the student's cases.
    pub keep: &'a (dyn Fn() -> anyhow::Result<()> + Sync),
}

enum Event {
    Saved(PathBuf),
    Hint,
    Keep,
    Rerun,
    Quit,
    /// Time to look for new files, and at the practice clock.
    Second,
}

struct Run<'scope> {
    file: PathBuf,
    cancel: Cancel,
    thread: ScopedJoinHandle<'scope, anyhow::Result<()>>,
}

impl Run<'_> {
    fn finish(self) -> anyhow::Result<()> {
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}

pub fn run(watched: &Watched, selection: &Selection) -> anyhow::Result<Exit> {
    let mut saves = Saves::default();
    for (file, pairing) in &selection.pairings {
        saves.add(file, Surroundings::of(file, pairing.entry));
    }
    let mut current = selection.latest().map(|(file, _)| file.clone()).unwrap_or_default();
    let terminal = KeyMode::enter();
    let keys = read_keys();
    let session = Cancel::default();
    let (mut waiting, mut scanned) = (VecDeque::from([current.clone()]), Instant::now());
    thread::scope(|scope| {
        let mut running: Option<Run> = None;
        let mut watch = || loop {
            if let Some(terminal) = &terminal {
                terminal.obey_signal();
            }
            if let Some(done) = running.take_if(|run| run.thread.is_finished() || run.cancel.is_cancelled()) {
                done.finish()?;
            }
            if watched.context.console.is_unread() {
                return Ok(Exit::Done);
            }
            if running.is_none()
                && let Some(file) = waiting.pop_front()
            {
                let cancel = session.part(None);
                let (own_file, own_cancel) = (file.clone(), cancel.clone());
                current.clone_from(&file);
                running =
                    Some(Run { file, cancel, thread: scope.spawn(move || test_file(watched, &own_file, &own_cancel)) });
            }
            let mut events = next_events(&keys, &mut saves, &mut scanned);
            while let Some(event) = events.pop_front() {
                match event {
                    Event::Saved(file) => {
                        running.iter().filter(|run| run.file == file).for_each(|stale| stale.cancel.cancel());
                        waiting.retain(|other| *other != file);
                        waiting.push_back(file);
                    }
                    Event::Rerun => events.push_back(Event::Saved(current.clone())),
                    Event::Keep => report(watched, (watched.keep)()),
                    Event::Hint => report(watched, show_hint(watched, &current)),
                    Event::Second if running.is_none() => {
                        events.extend(rescan(watched, &mut saves)?.into_iter().map(Event::Saved))
                    }
                    Event::Second => {}
                    Event::Quit => return Ok(Exit::Done),
                }
            }
        };
        let outcome = watch();
        session.cancel();
        outcome
    })
}

fn next_events(keys: &Receiver<u8>, saves: &mut Saves, scanned: &mut Instant) -> VecDeque<Event> {
    let key = keys.recv_timeout(LOOK_EVERY).inspect_err(|error| {
        // Without a keyboard there are still saves to wait for.
        if *error == mpsc::RecvTimeoutError::Disconnected {
            thread::sleep(LOOK_EVERY);
        }
    });
    let mut events: VecDeque<_> = saves.changed().into_iter().map(Event::Saved).collect();
    events.extend(match key.map(|key| key.to_ascii_lowercase()) {
        Ok(b'h') => Some(Event::Hint),
        Ok(b'k') => Some(Event::Keep),
        Ok(b'r') => Some(Event::Rerun),
        Ok(b'q' | CONTROL_C | CONTROL_D) => Some(Event::Quit),
        _ => None,
    });
    if scanned.elapsed() > RESCAN_EVERY {
        *scanned = Instant::now();
        events.push_back(Event::Second);
    }
    events
}

/// Shows an error, and goes on watching.
fn report<T>(watched: &Watched, outcome: anyhow::Result<T>) {
    if let Err(error) = outcome
        && !matches!(error.downcast_ref(), Some(crate::grading::Fault::Cancelled))
    {
        watched.context.console.error(&error.to_string());
    }
}

fn test_file(watched: &Watched, file: &Path, cancel: &Cancel) -> anyhow::Result<()> {
    let (context, console) = (watched.context, watched.context.console);
    if !context.is_json() {
        console.print(if io::stdout().is_terminal() { CLEAR_SCREEN } else { "\n" })?;
    }
    // Read afresh, because the problem may have been edited too.
    let tested = context.workspace().map_err(anyhow::Error::from).and_then(|workspace| {
        (watched.test)(
            &workspace,
            Selection::of_file(context, &workspace, file, watched.targets, watched.problem)?,
            cancel,
        )
    });
    // On a short screen the verdict has scrolled away by now.
    let style = console.style();
    let result = tested.as_ref().ok().and_then(|report| report.results.first());
    let verdict = result.map(|result| style.verdict(result.verdict));
    let keep =
        if result.is_some_and(|result| result.counterexample.is_some()) { " · k keep the failing input" } else { "" };
    report(watched, tested);
    if !context.is_json() && !cancel.is_cancelled() {
        let keys = style.paint(Tone::Faint, &format!("Watching for saves{keep} · h hint · r rerun · q quit"));
        let footer = verdict.map(|verdict| format!("{verdict} · ")).unwrap_or_default() + &keys;
        console.print(&format!("\n{}", style.wrap("", &footer)))?;
    }
    Ok(())
}

fn show_hint(watched: &Watched, file: &Path) -> anyhow::Result<()> {
    let (context, workspace) = (watched.context, watched.context.workspace()?);
    for (_, pairing) in Selection::of_file(context, &workspace, file, watched.targets, watched.problem)?.pairings {
        let problem = pairing.entry.problem()?;
        let mut help = progress::open_hint(workspace.root(), &context.student(&workspace)?, &problem, None)?;
        // Someone who solves a problem again asks for a nudge, not for the whole answer.
        if help.hints.len() < help.hint_count {
            help.editorial = None;
        }
        context.output(&help, |style| {
            format!("\n{}", summary::help(style, &help, help.hints.len().saturating_sub(1), &problem.slug))
        })?;
    }
    Ok(())
}

/// Gives the score sheet when a practice test's time runs out, and returns the files that have appeared.
fn rescan(watched: &Watched, saves: &mut Saves) -> anyhow::Result<Vec<PathBuf>> {
    let context = watched.context;
    let Ok(workspace) = context.workspace() else { return Ok(Vec::new()) };
    let selection = Selection::new(context, &workspace, watched.targets, watched.problem).unwrap_or_default();
    if let (Ok(Some(store)), Some((_, pairing))) = (Store::existing(workspace.root()), selection.pairings.first())
        && let Ok(Some(sheet)) = clock::after_attempt(&store, &pairing.submission.author, i64::MAX)
        && !sheet.running
    {
        context.output_sheet(&workspace, &sheet, "\n")?;
    }
    Ok(selection
        .pairings
        .into_iter()
        .filter(|(file, pairing)| saves.add(file, Surroundings::of(file, pairing.entry)))
        .map(|(file, _)| file)
        .collect())
}

fn read_keys() -> Receiver<u8> {
    let (sender, keys) = mpsc::channel();
    thread::spawn(move || io::stdin().lock().bytes().map_while(Result::ok).try_for_each(|key| sender.send(key)));
    keys
}

/// Keys arrive at once and unechoed, Ctrl-C among them, until this is dropped.
struct KeyMode {
    before: Termios,
    /// A signal that would have ended the process and left the terminal so, or 0.
    caught: Arc<AtomicUsize>,
}

impl KeyMode {
    fn enter() -> Option<Self> {
        let mode = Self { before: termios::tcgetattr(io::stdin()).ok()?, caught: Arc::default() };
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            // Without the handler, the signal only keeps its usual effect.
            let _ = signal_hook::flag::register_usize(signal, mode.caught.clone(), signal as usize);
        }
        let mut keys = mode.before.clone();
        keys.local_modes -= LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        (keys.special_codes[SpecialCodeIndex::VMIN], keys.special_codes[SpecialCodeIndex::VTIME]) = (1, 0);
        set_terminal(&keys);
        Some(mode)
    }

    /// If a signal has come, restores the terminal and ends the process as that signal would have.
    fn obey_signal(&self) {
        let signal = self.caught.load(Ordering::Relaxed);
        if signal != 0 {
            set_terminal(&self.before);
            // It does not return for a signal that ends a process.
            let _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
    }
}

impl Drop for KeyMode {
    fn drop(&mut self) {
        set_terminal(&self.before);
    }
}

fn set_terminal(mode: &Termios) {
    // The terminal may be gone.
    let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, mode);
}
