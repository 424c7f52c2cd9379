//! Time, memory and output limits, for tests and for builds.

use crate::support::{DOUBLE, Verdict, Workspace, assert_verdict, double, manifest};

fn limited(limits: &str) -> Workspace {
    Workspace::with_problem("double", &format!("{DOUBLE}[limits]\n{limits}"))
}

/// Uses this much CPU time, however fast or busy the machine is.
fn burn(milliseconds: u32) -> String {
    format!(
        "unsafe extern \"C\" {{ safe fn clock() -> i64; }}
        while clock() < {milliseconds}_000 {{ (0..10_000).for_each(|step| {{ std::hint::black_box(step); }}); }}"
    )
}

#[test]
fn printing_without_end_is_an_output_limit() {
    let workspace = limited("time_ms = 10000\noutput_mib = 1");
    for print in ["println!(\"{n}\")", "print!(\"{n:1000}\")", "eprint!(\"{n:1000}\")"] {
        let result = workspace.judge(double(&format!("loop {{ {print} }}")));
        assert_verdict(&result, Verdict::OutputLimit, &["1 MiB"]);
        assert!(result.tests[0].printed.as_ref().unwrap().len() < 10_000);
    }
}

#[test]
fn a_huge_return_value_is_an_output_limit() {
    let workspace =
        Workspace::with_problem("zeros", &manifest("fn zeros(n: usize) -> Vec<u64>", &[("{ n = 1 }", "[0]")]));
    let result = workspace.judge("fn zeros(n: usize) -> Vec<u64> { vec![0; n << 20] }");
    assert_verdict(&result, Verdict::OutputLimit, &["far larger than the answer"]);
}

const DESCEND: &str = "fn descend(depth: i64) -> i64 {
    let frame = std::hint::black_box([depth; 16]);
    if depth == 0 { 0 } else { std::hint::black_box(descend(depth - 1)) + frame[3] - depth }
}";

#[test]
fn deep_recursion_passes() {
    let result = limited("time_ms = 10000").judge(double("descend(200_000) as i32 + n * 2") + DESCEND);
    assert_verdict(&result, Verdict::Accepted, &[]);
}

#[test]
fn endless_recursion_is_named_a_stack_overflow() {
    for memory_mib in [8, 64] {
        let workspace = limited(&format!("time_ms = 10000\nmemory_mib = {memory_mib}"));
        let result = workspace.judge(double("print!(\"going down\"); descend(-1) as i32") + DESCEND);
        assert_verdict(&result, Verdict::RuntimeError, &["stack overflow"]);
        assert_eq!(result.tests[0].printed.as_deref(), Some("going down"));
    }
}

#[test]
fn a_stack_overflow_in_the_middle_of_a_print_is_still_named() {
    let workspace = limited("time_ms = 10000\nmemory_mib = 16");
    for print in ["println!(\"{depth}\");", "print!(\"{depth} \");"] {
        let descend = DESCEND.replace("let frame", &format!("{print} let frame"));
        assert_verdict(
            &workspace.judge(double("descend(-1) as i32") + &descend),
            Verdict::RuntimeError,
            &["stack overflow"],
        );
    }
}

#[test]
fn memory_that_is_only_reserved_is_free() {
    limited("memory_mib = 32").accepts_all(&[
        (
            "stack",
            &double("std::thread::Builder::new().stack_size(1 << 30).spawn(move || n * 2).unwrap().join().unwrap()"),
        ),
        ("capacity", &double("std::hint::black_box(Vec::<u8>::with_capacity(1 << 30)); n * 2")),
        ("zeroed", &double("std::hint::black_box(vec![0u8; 1 << 30]); n * 2")),
    ]);
}

#[test]
fn touching_too_much_memory_is_a_memory_limit() {
    let workspace = limited("time_ms = 10000\nmemory_mib = 32");
    for body in [
        "drop(std::hint::black_box(vec![1u8; 40 << 20])); n * 2",
        "loop { std::mem::forget(std::hint::black_box(vec![1u8; 1000])) }",
        "std::hint::black_box(vec![1u8; 1 << 45]); n * 2",
    ] {
        assert_verdict(&workspace.judge(double(body)), Verdict::MemoryLimit, &["32 MiB"]);
    }
}

#[test]
fn the_memory_figure_is_the_tests_own() {
    let result = limited("memory_mib = 32").judge(double("std::hint::black_box(vec![1u8; 20 << 20]); n * 2"));
    assert_verdict(&result, Verdict::Accepted, &[]);
    assert!((20 << 10..26 << 10).contains(&result.tests[0].memory_kib), "{:?}", result.tests);
}

#[test]
fn spinning_sleeping_and_deadlock_are_time_limits() {
    let workspace = limited("time_ms = 100");
    for (body, cause) in [
        ("loop {}", "ran past"),
        (&format!("{} n * 2", burn(110)), "ran past"),
        ("std::thread::spawn(|| loop {}).join().unwrap()", "ran past"),
        ("std::thread::sleep(std::time::Duration::from_secs(3600)); n * 2", "slept"),
        ("let lock = std::sync::Mutex::new(n); let held = lock.lock(); *lock.lock().unwrap()", "deadlocked"),
    ] {
        assert_verdict(&workspace.judge(double(body)), Verdict::TimeLimit, &[cause, "100 ms"]);
    }
}

#[test]
fn a_thread_left_running_does_not_hold_up_the_answer() {
    let body = "std::thread::spawn(|| loop { std::thread::park() }); n * 2";
    assert_verdict(&Workspace::double().judge(double(body)), Verdict::Accepted, &[]);
}

#[test]
fn too_many_threads_are_stopped() {
    let result =
        limited("time_ms = 10000").judge(double("loop { std::thread::spawn(|| loop { std::thread::park() }); }"));
    assert_verdict(&result, Verdict::RuntimeError, &["too many threads"]);
}

#[test]
fn half_the_limit_passes_on_a_busy_machine() {
    // The tests are each other's load: Linux shares CPUs out by session, so busy threads here would not slow them.
    let crowd = 8 * std::thread::available_parallelism().unwrap().get();
    let examples = manifest("fn double(n: i32) -> i32", &vec![("{ n = 21 }", "42"); crowd]);
    let workspace = Workspace::with_problem("double", &(examples + "[limits]\ntime_ms = 200"));
    let result = workspace.judge_with(double(&format!("{} n * 2", burn(100))), &[&format!("--jobs={crowd}")]);
    assert_verdict(&result, Verdict::Accepted, &[]);
}

#[test]
fn build_time_is_not_run_time() {
    let slow = "const TWO: i32 = { let mut step = 0; while step < 100_000 { step += 1 } step / 50_000 };\nn * TWO";
    assert_verdict(&limited("time_ms = 50").judge(double(slow)), Verdict::Accepted, &[]);
}

#[test]
fn an_endless_build_is_a_compile_error_and_the_batch_goes_on() {
    let workspace = limited("compile_ms = 1500");
    workspace.submit("a", double("const NEVER: i32 = loop {};\nNEVER"));
    workspace.submit("b", double("n * 2"));
    let report = workspace.grade(&["--jobs=1"]);
    assert_verdict(&report.results[0], Verdict::CompileError, &["time limit of 1500 ms"]);
    assert_verdict(&report.results[1], Verdict::Accepted, &[]);
}

#[test]
fn a_huge_binary_is_a_compile_error() {
    let body = "static TABLE: [u8; 40 << 20] = [1; 40 << 20];\nstd::hint::black_box(&TABLE); n * 2";
    assert_verdict(&Workspace::double().judge(double(body)), Verdict::CompileError, &["size limit of 32 MiB"]);
}
