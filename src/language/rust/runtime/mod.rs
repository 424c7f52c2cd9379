//! The library that every solution is linked against: it decodes inputs, catches panics and sends replies.
//!
//! It is built once with the user's toolchain, so it can use nothing but `std`. All that can be compiled
//! here is, so that a solution's own build has nothing left to do but the solution.

mod nodes;
mod rng;
mod wire;

use std::backtrace::Backtrace;
use std::fs::File;
use std::io::Write;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Mutex;

pub use nodes::{ListShape, TreeShape, list_node, tree_node};
pub use rng::{Rng, argument};
pub use wire::{Wire, read_length, write_length};

const RETURNED: u8 = 1;
const PANICKED: u8 = 2;
const SOLUTION_FILE: &str = "solution.rs";

/// The first panic of the current call: when a thread panics, its joiner's panic says less.
static PANIC: Mutex<Option<(usize, String)>> = Mutex::new(None);

/// Finds the solution's line for a panic that does not know it.
type Tracer = Option<fn() -> Option<usize>>;

/// Runs `call` on each input.
pub fn serve(mut inputs: &[u8], replies: &mut File, tracer: Tracer, call: fn(&mut &[u8], &mut Vec<u8>)) {
    panic::set_hook(Box::new(move |info| record(info, tracer)));
    while !inputs.is_empty() {
        let length = read_length(&mut inputs);
        let mut input;
        (input, inputs) = inputs.split_at(length);
        let mut reply = vec![RETURNED, 0, 0, 0, 0];
        let returned = panic::catch_unwind(AssertUnwindSafe(|| call(&mut input, &mut reply))).is_ok();
        let panic = PANIC.lock().ok().and_then(|mut panic| panic.take());
        if !returned {
            let (line, message) = panic.unwrap_or_default();
            reply = vec![PANICKED, 0, 0, 0, 0];
            write_length(line, &mut reply);
            reply.extend_from_slice(message.as_bytes());
        }
        let length = (reply.len() - 5) as u32;
        reply[1..5].copy_from_slice(&length.to_le_bytes());
        if replies.write_all(&reply).is_err() {
            return;
        }
    }
}

fn record(info: &PanicHookInfo, tracer: Tracer) {
    let line = match info.location().filter(|location| location.file() == SOLUTION_FILE) {
        Some(location) => location.line() as usize,
        None => tracer.and_then(|trace| trace()).unwrap_or(0),
    };
    let payload = info.payload();
    let message = payload.downcast_ref::<&str>().copied().or(payload.downcast_ref::<String>().map(String::as_str));
    if let Ok(mut panic) = PANIC.lock() {
        panic.get_or_insert((line, shortened(message.unwrap_or_default()).to_owned()));
    }
}

fn shortened(message: &str) -> &str {
    message.char_indices().nth(1000).map_or(message, |(end, _)| &message[..end])
}

/// Inline, so that only the rare build that calls it spends time on compiling it.
#[inline]
pub fn traced_line() -> Option<usize> {
    let trace = Backtrace::force_capture().to_string();
    let (_, after) = trace.split_once(&format!("{SOLUTION_FILE}:"))?;
    after.split([':', '\n']).next()?.parse().ok()
}

/// What a checker or a validator may return.
pub trait Ruling {
    fn objection(self) -> Option<String>;
}

impl Ruling for bool {
    fn objection(self) -> Option<String> {
        (!self).then(|| "it returned false".into())
    }
}

impl<E: ToString> Ruling for Result<(), E> {
    fn objection(self) -> Option<String> {
        self.err().map(|error| error.to_string())
    }
}
