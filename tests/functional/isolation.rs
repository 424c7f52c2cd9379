//! What the sandbox denies. Each attempt is aimed at something that the test made, and is shown to work without it.

use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;
use std::path::PathBuf;

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

use crate::support::{Outcome, Verdict, Workspace, assert_has, assert_lacks, assert_verdict, double};

const SECRET: &str = "marzipan";

fn with_secret() -> (Workspace, PathBuf) {
    let workspace = Workspace::double();
    let secret = workspace.write("secret.txt", SECRET);
    (workspace, secret)
}

/// `attempt` is an expression that is true when it works. `is_untouched` looks at its target from outside.
#[track_caller]
fn assert_denied(workspace: &Workspace, attempt: &str, mut is_untouched: impl FnMut() -> bool) {
    let code = double(&format!("if {{ {attempt} }} {{ n * 2 }} else {{ 0 }}"));
    assert_verdict(&workspace.judge(&code), Verdict::WrongAnswer, &[]);
    assert!(is_untouched(), "the sandbox let through: {attempt}");
    assert_verdict(&workspace.judge_with(&code, &["--no-sandbox"]), Verdict::Accepted, &[]);
}

#[test]
fn a_build_cannot_include_a_file() {
    let (workspace, secret) = with_secret();
    let module = workspace.write("module.rs", format!("compile_error!({SECRET:?});"));
    for body in [
        format!("compile_error!(include_str!({secret:?}))"),
        format!("include!({secret:?})"),
        format!("#[path = {module:?}] mod outside; 0"),
        format!("mod raw {{ std::arch::global_asm!(r#\".include \"{}\"\"#); }} 0", secret.display()),
    ] {
        workspace.submit("answer", double(&body));
        let confined = workspace.run(&["test", "--format=json"]);
        assert_verdict(&confined.only_result(), Verdict::CompileError, &[]);
        assert_lacks(&(confined.stdout + &confined.stderr), &[SECRET]);
        assert_has(&workspace.run(&["test", "--no-sandbox"]).stdout, &[SECRET]);
    }
}

#[test]
fn a_test_cannot_read_a_file_or_list_a_folder() {
    let (workspace, secret) = with_secret();
    for attempt in [
        format!("std::fs::read({secret:?}).is_ok()"),
        format!("std::fs::read_dir({:?}).is_ok()", workspace.cache),
        "std::fs::read(\"/proc/self/maps\").is_ok()".into(),
    ] {
        assert_denied(&workspace, &attempt, || true);
    }
}

#[test]
fn the_graders_environment_is_out_of_reach() {
    let workspace = Workspace::double();
    workspace
        .submit("answer", double("println!(\"{:?} {}\", option_env!(\"TOKEN\"), std::env::vars_os().count()); n * 2"));
    let outcome = Outcome::of(workspace.command(&["test", "--fresh", "--format=json"]).env("TOKEN", SECRET));
    assert_eq!(outcome.only_result().tests[0].printed.as_deref(), Some("None 0\n"));
}

#[test]
fn a_test_cannot_change_files() {
    let (workspace, secret) = with_secret();
    let fresh = workspace.root.join("fresh");
    let permissions = || fs::metadata(&secret).unwrap().permissions().mode();
    let before = permissions();
    let mode = "std::os::unix::fs::PermissionsExt::from_mode(0o700)";
    assert_denied(&workspace, &format!("std::fs::set_permissions({secret:?}, {mode}).is_ok()"), || {
        permissions() == before
    });
    let is_whole = || fs::read_to_string(&secret).is_ok_and(|text| text == SECRET);
    assert_denied(&workspace, &format!("std::fs::File::create({secret:?}).is_ok()"), is_whole);
    assert_denied(&workspace, &format!("std::fs::remove_file({secret:?}).is_ok()"), || secret.exists());
    assert_denied(&workspace, &format!("std::fs::File::create({secret:?}).is_ok()"), || !secret.exists());
    assert_denied(&workspace, &format!("std::fs::create_dir({fresh:?}).is_ok()"), || !fresh.exists());
}

#[test]
fn a_test_cannot_connect() {
    let workspace = Workspace::double();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    tcp.set_nonblocking(true).unwrap();
    let attempt = format!("std::net::TcpStream::connect(\"{}\").is_ok()", tcp.local_addr().unwrap());
    assert_denied(&workspace, &attempt, || tcp.accept().is_err());

    let path = workspace.root.join("socket");
    let unix = UnixListener::bind(&path).unwrap();
    unix.set_nonblocking(true).unwrap();
    assert_denied(&workspace, &format!("std::os::unix::net::UnixStream::connect({path:?}).is_ok()"), || {
        unix.accept().is_err()
    });
}

#[test]
fn a_test_cannot_start_a_process() {
    let workspace = Workspace::double();
    let trace = workspace.root.join("trace");
    let attempt = format!("std::process::Command::new(\"/bin/mkdir\").arg({trace:?}).status().is_ok()");
    assert_denied(&workspace, &attempt, || !trace.exists());
    let fork = "unsafe extern \"C\" { safe fn fork() -> i32; safe fn _exit(code: i32) -> !; }
        match fork() { 0 => _exit(0), pid => pid > 0 }";
    assert_denied(&workspace, fork, || true);
}

#[test]
fn a_test_cannot_signal() {
    let workspace = Workspace::double();
    let mut bystander = workspace.launch("cat").stdin(std::process::Stdio::piped()).spawn().unwrap();
    let attempt = format!(
        "unsafe extern \"C\" {{ safe fn kill(pid: u32, signal: i32) -> i32; }} kill({}, 9) == 0",
        bystander.id()
    );
    assert_denied(&workspace, &attempt, || bystander.try_wait().unwrap().is_none());
    bystander.wait().unwrap();
}

#[test]
fn code_that_runs_on_loading_is_confined_too() {
    let (workspace, secret) = with_secret();
    let attempt = format!(
        "static READ: std::sync::OnceLock<bool> = std::sync::OnceLock::new();
        extern \"C\" fn early() {{ READ.get_or_init(|| std::fs::read({secret:?}).is_ok()); }}
        #[used] #[unsafe(link_section = \".init_array\")] static EARLY: extern \"C\" fn() = early;
        *READ.get().unwrap()"
    );
    assert_denied(&workspace, &attempt, || true);
}

#[test]
fn a_test_cannot_wait_in_a_way_that_counts_as_neither_time_nor_sleep() {
    // With CLONE_VFORK the caller waits for its new thread in the state of a wait for the disk.
    let flags = libc::CLONE_VM | libc::CLONE_SIGHAND | libc::CLONE_THREAD | libc::CLONE_VFORK;
    let attempt = format!(
        "unsafe extern \"C\" {{ fn clone(run: extern \"C\" fn() -> i32, stack: *mut u128, flags: i32, ...) -> i32; }}
        extern \"C\" fn nothing() -> i32 {{ 0 }}
        unsafe {{ clone(nothing, vec![0u128; 4096].leak().as_mut_ptr_range().end, {flags}, 0usize) > 0 }}"
    );
    assert_denied(&Workspace::double(), &attempt, || true);
}

/// Runs the command as on a kernel without Landlock. The filter binds only one thread and its children.
fn without_landlock(workspace: &Workspace, arguments: &[&str]) -> Outcome {
    let rules = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let (absent, architecture) =
        (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into().unwrap());
    let filter: BpfProgram =
        SeccompFilter::new(rules, SeccompAction::Allow, absent, architecture).unwrap().try_into().unwrap();
    let run = || seccompiler::apply_filter(&filter).map(|()| workspace.run(arguments)).unwrap();
    std::thread::scope(|scope| scope.spawn(run).join().unwrap())
}

#[test]
fn without_a_sandbox_test_warns_and_grade_refuses() {
    let workspace = Workspace::double();
    workspace.submit("answer", double("n * 2"));
    assert_has(&without_landlock(&workspace, &["test"]).exits(0).stderr, &["without the sandbox", "Landlock"]);
    let refused = without_landlock(&workspace, &["grade"]).exits(3);
    assert_has(&refused.stderr, &["Landlock", "--no-sandbox"]);
    assert_eq!(refused.stdout, "");
    assert_has(&without_landlock(&workspace, &["grade", "--no-sandbox"]).exits(0).stderr, &["without the sandbox"]);
    assert_has(&without_landlock(&workspace, &["doctor"]).exits(3).stdout, &["There is no sandbox"]);
}

#[test]
fn doctor_tries_each_protection() {
    let inactive = |flags: &[&str], code| -> Vec<String> {
        let report = Workspace::new().run(&[&["doctor", "--format=json"], flags].concat()).exits(code).json();
        let checks = report["checks"].as_array().unwrap().iter();
        checks.filter(|check| check["active"] == false).map(|check| check["name"].as_str().unwrap().into()).collect()
    };
    assert_eq!(inactive(&[], 0), [""; 0]);
    assert_eq!(inactive(&["--no-sandbox"], 3), ["reading", "writing", "sockets", "processes", "including"]);
}
