//! `test --watch`, driven through pipes.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crate::support::{DOUBLE, Workspace, assert_lacks, double, eventually, program};

/// Far shorter than the time limit in these tests, so that only a cancellation ends a run that hangs.
const PATIENCE: Duration = Duration::from_secs(120);
const IDLE: &str = "Watching for saves";

struct Watcher {
    child: Child,
    lines: Receiver<String>,
}

impl Watcher {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (output, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line)));
        Self { child, lines }
    }

    /// Returns all that was printed up to the phrase.
    #[track_caller]
    fn wait_for(&self, phrase: &str) -> String {
        let mut printed = String::new();
        while !printed.contains(phrase) {
            let Ok(line) = self.lines.recv_timeout(PATIENCE) else { panic!("no {phrase:?} after:\n{printed}") };
            printed += &(line + "\n");
        }
        printed
    }

    fn press(&mut self, key: &str) {
        self.child.stdin.as_mut().unwrap().write_all(key.as_bytes()).unwrap();
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        // It may have quit already.
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn workspace(body: &str) -> Workspace {
    let workspace = Workspace::with_problem(
        "double",
        &format!("hints = ['Add it.', 'Twice.']\neditorial = 'Spoiler'\n{DOUBLE}[limits]\ntime_ms = 600000"),
    );
    workspace.submit("double", double(body));
    workspace
}

fn watch(workspace: &Workspace) -> Watcher {
    Watcher::start(&mut workspace.command(&["test", "--watch"]))
}

#[test]
fn every_kind_of_save_reruns() {
    let workspace = workspace("1001");
    let (watcher, file) = (watch(&workspace), workspace.root.join("submissions/ada/double.rs"));
    watcher.wait_for("1001");
    workspace.submit("double", double("1002"));
    watcher.wait_for("1002");
    fs::rename(&file, file.with_extension("rs~")).unwrap();
    fs::rename(workspace.write("draft", double("1003")), &file).unwrap();
    watcher.wait_for("1003");
    (1004..=1020).for_each(|answer| workspace.submit("double", double(&answer.to_string())));
    watcher.wait_for("1020");
    workspace.submit("new", double("1021"));
    watcher.wait_for("1021");
}

#[test]
fn a_save_cancels_a_stale_run_and_so_does_quitting() {
    let workspace = workspace("");
    // Without the sandbox, a run that hangs can show that it has begun.
    let trace = workspace.root.join("begun");
    let hanging = double(&format!("std::fs::create_dir({trace:?}).unwrap(); loop {{ std::thread::park() }}"));
    let has_begun = || eventually(|| fs::remove_dir(&trace).is_ok());
    workspace.submit("double", &hanging);
    let mut watcher = Watcher::start(&mut workspace.command(&["test", "--watch", "--no-sandbox"]));
    assert!(has_begun());
    workspace.submit("double", double("n * 2"));
    assert_lacks(&watcher.wait_for("Accepted"), &["Time limit"]);
    watcher.wait_for(IDLE);
    workspace.submit("double", &hanging);
    assert!(has_begun());
    // Each run begins with an empty line.
    watcher.wait_for("\n");
    watcher.press("q");
    assert_eq!(watcher.lines.recv_timeout(PATIENCE), Err(mpsc::RecvTimeoutError::Disconnected));
    assert!(watcher.child.wait().unwrap().success());
    let history = workspace.run(&["history", "--format=json"]).json();
    assert_eq!(history["attempts"].as_array().unwrap().len(), 1, "{history}");
    assert_eq!(history["attempts"][0]["verdict"], "accepted");
}

#[test]
fn keys_give_a_hint_and_a_rerun() {
    let workspace = workspace("n * 2");
    let mut watcher = watch(&workspace);
    watcher.wait_for(IDLE);
    watcher.press("h");
    watcher.wait_for("Add it.");
    watcher.press("r");
    assert_lacks(&watcher.wait_for("Accepted · Watching"), &["Twice.", "Spoiler"]);
}

#[test]
fn saves_are_still_judged_without_a_keyboard() {
    let workspace = workspace("n");
    let mut watcher = watch(&workspace);
    drop(watcher.child.stdin.take());
    watcher.wait_for(IDLE);
    workspace.submit("double", double("n * 2"));
    watcher.wait_for("Accepted");
}

#[cfg(target_os = "linux")]
#[test]
fn control_c_leaves_the_terminal_as_it_was() {
    let workspace = workspace("n * 2");
    let session = r#"before=$(stty -g); "$PROGRAM" test --watch; [ "$(stty -g)" = "$before" ] && echo restored"#;
    let mut script = workspace.launch("script");
    let mut watcher =
        Watcher::start(script.env("SHELL", "/bin/sh").env("PROGRAM", program()).args(["-qc", session, "/dev/null"]));
    watcher.wait_for(IDLE);
    watcher.press("\x03");
    watcher.wait_for("restored");
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_still_ends_it_but_leaves_the_terminal_as_it_was() {
    use rustix::process::{Pid, Signal, kill_process};
    let workspace = workspace("n * 2");
    let session = r#"before=$(stty -g); sh -c 'echo $$ > pid; exec "$PROGRAM" test --watch'; status=$?
        [ "$(stty -g)" = "$before" ] && echo "restored after $status""#;
    for (signal, status) in [(Signal::TERM, 143), (Signal::HUP, 129)] {
        let mut script = workspace.launch("script");
        let script = script.env("SHELL", "/bin/sh").env("PROGRAM", program()).args(["-qc", session, "/dev/null"]);
        let watcher = Watcher::start(script);
        watcher.wait_for(IDLE);
        let pid = fs::read_to_string(workspace.root.join("pid")).unwrap().trim().parse().unwrap();
        kill_process(Pid::from_raw(pid).unwrap(), signal).unwrap();
        watcher.wait_for(&format!("restored after {status}"));
    }
}

#[test]
fn one_key_keeps_the_failing_input() {
    let workspace = Workspace::with_problem("double", &format!("{DOUBLE}[constraints]\nn = {{ values = '0..=99' }}"));
    workspace.reference("double", &double("n * 2"));
    workspace.submit("double", double("42"));
    let mut watcher = Watcher::start(&mut workspace.command(&["test", "--watch", "--stress"]));
    watcher.wait_for("k keep the failing input");
    watcher.press("k");
    watcher.wait_for("Your cases");
    let kept = fs::read_to_string(workspace.root.join("submissions/ada/double.cases.txt")).unwrap();
    assert_eq!(kept, "Input: n = 0\nOutput: 0\n");
}

#[test]
fn a_save_of_any_file_of_a_project_reruns() {
    use crate::starting::projects::{FACE, clock, face};

    let workspace = clock();
    workspace.run(&["start", "clock"]).exits(0);
    let watcher = watch(&workspace);
    watcher.wait_for("unfinished code");
    workspace.write(FACE, face("minutes / 60 % 24"));
    watcher.wait_for("Accepted");
}
