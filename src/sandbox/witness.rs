//! Linked into each program of tests, to tell the grader how one test really ended.
//!
//! Prints and exit codes prove nothing, since a student's code can make both. But that code never runs on the main
//! thread, so an exit from there is the test harness's own. The report holds a secret that is read before any other
//! code starts. It is built on its own, so it can use nothing but `std`.

use std::ffi::{CString, c_char, c_int, c_void};
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::panic::PanicHookInfo;
use std::sync::{Mutex, OnceLock, PoisonError};

/// The first few tell the cause, and the last is the one that failed the test.
const MAX_PANICS: usize = 8;
const MAX_MESSAGE_LETTERS: usize = 20_000;
const RETURNED: u8 = 1;

unsafe extern "C" {
    fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void) -> c_int;
    safe fn dup2(from: c_int, to: c_int) -> c_int;
    safe fn gettid() -> u32;
    safe fn _exit(code: c_int) -> !;
}

#[used]
#[cfg_attr(not(test), unsafe(link_section = ".init_array"))]
static BEFORE_MAIN: unsafe extern "C" fn(c_int, *mut *mut c_char) = start;

/// Where the report goes, and the secret.
static REPORT: OnceLock<(File, String)> = OnceLock::new();
/// The file, line and message of each.
static PANICS: Mutex<Vec<[String; 3]>> = Mutex::new(Vec::new());

/// The input is the secret, a space, and the test's name, which takes the place of the first argument.
unsafe extern "C" fn start(_count: c_int, arguments: *mut *mut c_char) {
    let mut input = Vec::new();
    let _ = io::stdin().read_to_end(&mut input);
    let input = String::from_utf8_lossy(input.get(size_of::<u32>()..).unwrap_or_default());
    // Without one, the tests are only being listed.
    let Some((secret, name)) = input.split_once(' ') else { return };
    let (Ok(report), Ok(empty), Ok(name)) =
        (io::stdout().as_fd().try_clone_to_owned(), File::open("/dev/null"), CString::new(name))
    else {
        _exit(1)
    };
    // Prints go with stderr from here on, and the input cannot be read again.
    dup2(2, 1);
    dup2(empty.as_raw_fd(), 0);
    REPORT.get_or_init(|| (report.into(), secret.into()));
    std::panic::set_hook(Box::new(record));
    // SAFETY: the grader always passes a first argument, and the handler has the right signature.
    unsafe {
        *arguments.add(1) = name.into_raw();
        on_exit(report_end, std::ptr::null_mut());
    }
}

fn record(panic: &PanicHookInfo) {
    let payload = panic.payload();
    let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    let (file, line) = panic.location().map_or(("", 0), |place| (place.file(), place.line()));
    let mut panics = PANICS.lock().unwrap_or_else(PoisonError::into_inner);
    panics.truncate(MAX_PANICS - 1);
    panics.push([
        file.into(),
        line.to_string(),
        message.unwrap_or_default().chars().take(MAX_MESSAGE_LETTERS).collect(),
    ]);
}

extern "C" fn report_end(code: c_int, _: *mut c_void) {
    let Some((report, secret)) = REPORT.get().filter(|_| gettid() == std::process::id()) else { return };
    let panics = PANICS.lock().unwrap_or_else(PoisonError::into_inner);
    let code = code.to_string();
    let fields: Vec<u8> =
        [secret, &code].into_iter().chain(panics.iter().flatten()).flat_map(|text| block(text.as_bytes())).collect();
    let _ = (&*report).write_all(&[vec![RETURNED], block(&fields)].concat());
    _exit(0)
}

fn block(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}
