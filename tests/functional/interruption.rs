//! A grader that is stopped leaves no process behind, and a disturbed run earns nobody a zero.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::{Child, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::support::{DOUBLE, Outcome, Verdict, Workspace, assert_verdict, double, eventually};

/// Far longer than the tests wait, so that no limit ends a survivor for us.
const NO_LIMITS: &str = "[limits]\ntime_ms = 600000\ncompile_ms = 600000";
const ASLEEP: &str = "loop { std::thread::park() }";

struct Process {
    pid: Pid,
    parent: i32,
    command_line: String,
}

impl Process {
    /// `None` once it has ended, even if nobody has reaped it.
    fn read(pid: Pid) -> Option<Self> {
        let read = |name| fs::read(format!("/proc/{}/{name}", pid.as_raw_pid())).ok();
        let (stat, command_line) = (String::from_utf8(read("stat")?).ok()?, read("cmdline")?);
        let mut fields = stat.rsplit_once(") ")?.1.split(' ');
        fields.next().filter(|state| *state != "Z")?;
        Some(Self {
            pid,
            parent: fields.next()?.parse().ok()?,
            command_line: String::from_utf8_lossy(&command_line).into(),
        })
    }
}

fn children(parent: Pid) -> Vec<Process> {
    let pids = fs::read_dir("/proc").unwrap().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    pids.filter_map(Pid::from_raw)
        .filter_map(Process::read)
        .filter(|process| process.parent == parent.as_raw_pid())
        .collect()
}

fn wait_for<T>(mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let mut found = None;
    let _none_if_it_never_comes = eventually(|| {
        found = look();
        found.is_some()
    });
    found
}

fn start(workspace: &Workspace, body: &str) -> Child {
    workspace.submit("answer", double(body));
    let mut command = workspace.command(&["grade", "--fresh", "--format=json"]);
    // A shell's background job ignores SIGINT, and passes that on.
    let heed_interrupts = || {
        // SAFETY: `signal` may be called between fork and exec.
        unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
        Ok(())
    };
    // SAFETY: the closure neither allocates nor locks.
    unsafe { command.pre_exec(heed_interrupts) };
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The compiler, once it is at work on the submission.
fn building(grader: Pid) -> Option<Vec<Pid>> {
    let compiler = children(grader).into_iter().find(|child| child.command_line.contains("--crate-name=solution"))?;
    Some(vec![compiler.pid])
}

/// The launcher and its test.
fn running(grader: Pid) -> Option<Vec<Pid>> {
    let mut launchers = children(grader).into_iter().filter(|child| child.command_line.contains("gauntlet-entries"));
    launchers.find_map(|launcher| Some(vec![launcher.pid, children(launcher.pid).first()?.pid]))
}

fn reach(grader: &mut Child, stage: fn(Pid) -> Option<Vec<Pid>>) -> Vec<Pid> {
    wait_for(|| stage(Pid::from_child(grader))).unwrap_or_else(|| {
        grader.kill().unwrap();
        panic!("the grader never got that far")
    })
}

fn assert_nothing_survives(body: &str, stage: fn(Pid) -> Option<Vec<Pid>>) {
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}{NO_LIMITS}"));
    for signal in [Signal::INT, Signal::KILL] {
        let mut grader = start(&workspace, body);
        let helpers = reach(&mut grader, stage);
        // As a terminal does for Ctrl-C.
        kill_process_group(Pid::from_child(&grader), signal).unwrap();
        let has_stopped = wait_for(|| grader.try_wait().unwrap()).is_some();
        grader.kill().unwrap();
        let survivors = || helpers.iter().filter_map(|pid| Process::read(*pid));
        let is_clean = wait_for(|| survivors().next().is_none().then_some(())).is_some();
        survivors().for_each(|survivor| kill_process(survivor.pid, Signal::KILL).unwrap());
        assert!(has_stopped && is_clean, "after {signal:?}");
    }
    assert_verdict(&workspace.judge(double("n * 2")), Verdict::Accepted, &[]);
}

#[test]
fn no_compiler_survives_the_grader() {
    assert_nothing_survives("const NEVER: i32 = loop {};\nNEVER", building);
}

#[test]
fn no_test_survives_the_grader() {
    assert_nothing_survives(ASLEEP, running);
}

#[test]
fn a_process_killed_from_outside_is_not_the_submissions_fault() {
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}{NO_LIMITS}"));
    for victim in 0..2 {
        let mut grader = start(&workspace, ASLEEP);
        let first = reach(&mut grader, running);
        kill_process(first[victim], Signal::KILL).unwrap();
        // `grade` gives a judge error one more try.
        let second = wait_for(|| running(Pid::from_child(&grader)).filter(|again| again[0] != first[0])).unwrap();
        kill_process(second[victim], Signal::KILL).unwrap();
        let result = Outcome::from(grader.wait_with_output().unwrap()).exits(3).only_result();
        assert_eq!((result.verdict, result.score), (Verdict::JudgeError, None));
    }
}

#[test]
fn a_first_build_that_is_killed_leaves_a_usable_cache() {
    let workspace = Workspace::double().with_own_cache();
    let mut grader = start(&workspace, "n * 2");
    reach(&mut grader, |grader| {
        children(grader).iter().find(|child| child.command_line.contains("runtime.rs")).map(|child| vec![child.pid])
    });
    grader.kill().unwrap();
    grader.wait().unwrap();
    assert_verdict(&workspace.judge(double("n * 2")), Verdict::Accepted, &[]);
}

#[test]
fn clearing_the_cache_during_a_run_earns_no_zero() {
    let second_example = "[[examples]]\ninput = { n = 1 }\noutput = 2\n";
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}{second_example}{NO_LIMITS}")).with_own_cache();
    let mut grader = start(&workspace, "if n == 21 { std::thread::sleep(std::time::Duration::from_secs(1)) } n * 2");
    reach(&mut grader, running);
    fs::remove_dir_all(workspace.cache.join("gauntlet-entries")).unwrap();
    let result = Outcome::from(grader.wait_with_output().unwrap()).only_result();
    assert!(matches!(result.verdict, Verdict::Accepted | Verdict::JudgeError), "{result:?}");
    assert_verdict(&workspace.grade(&[]).results[0], Verdict::Accepted, &[]);
}
