//! Builds what all solutions share, once per toolchain: the launcher, the runtime and the witness.

use std::env::consts::DLL_SUFFIX;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use super::diagnostics::plain_text;
use super::toolchain::Toolchain;
use crate::disk::cache::{Cache, Key};
use crate::language::{Error, tools};
use crate::model::limits::MIB;
use crate::sandbox::{self, Access, Budget, Cancel, Ending, Isolation};

const BUDGET: Budget = Budget {
    time: Duration::from_secs(300),
    overtime: Duration::ZERO,
    memory_bytes: 4096 * MIB,
    output_bytes: MIB,
    reply_bytes: 256 * MIB,
};
#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--edition=2024", "-Cprefer-dynamic", "-Ccodegen-units=1", "-Cembed-bitcode=no", "-Cdebug-assertions=no",
    "--cap-lints=allow", "--error-format=json",
];
/// For rustc's allocator. Much of a small build's time goes on faulting in its heap, page by page.
const HUGE_PAGES: (&str, &str) = ("MALLOC_CONF", "thp:always,narenas:1");

pub struct Support {
    name: &'static str,
    flags: &'static [&'static str],
    /// The crate's root comes first.
    files: &'static [(&'static str, &'static str)],
}

/// Unoptimised, since its time is spent in the kernel.
pub const LAUNCHER: Support =
    Support { name: "launcher", flags: &[], files: &[("launcher.rs", sandbox::LAUNCHER_SOURCE)] };

pub const LAUNCHER_LIBRARY: Support = Support { flags: &["--crate-type=cdylib"], ..LAUNCHER };

pub const WITNESS: Support =
    Support { name: "witness", flags: &["--crate-type=cdylib"], files: &[("witness.rs", sandbox::WITNESS_SOURCE)] };

/// A first run waits for nothing else, so it is built on two cores.
pub const RUNTIME: Support = Support {
    name: "gauntlet_runtime",
    flags: &["--crate-type=dylib", "-Copt-level=2", "-Ccodegen-units=2", "-Clto=off"],
    files: &[
        ("runtime.rs", include_str!("runtime/mod.rs")),
        ("nodes.rs", include_str!("runtime/nodes.rs")),
        ("rng.rs", include_str!("runtime/rng.rs")),
        ("wire.rs", include_str!("runtime/wire.rs")),
    ],
};

impl Support {
    /// These sources are our own, so they build outside the sandbox, with the system's C compiler as the linker.
    pub fn build(&self, toolchain: &Toolchain, cache: &Cache, cancel: &Cancel) -> Result<PathBuf, Error> {
        let key = Key::new(self.name).with(toolchain.identity()).with([FLAGS, self.flags].concat().concat());
        let key = self.files.iter().fold(key, |key, (_, text)| key.with(text));
        if let Some(path) = cache.program(key) {
            return Ok(path);
        }
        let scratch = cache.scratch()?;
        tools::write_files(scratch.path(), self.files.iter().copied(), cache)?;
        let output = format!("lib{}{DLL_SUFFIX}", self.name);
        let mut command = rustc(toolchain, scratch.path());
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        command.args(FLAGS).args(self.flags).args(["--crate-name", self.name, "-o", &output, self.files[0].0]);
        let access =
            Access { isolation: Isolation::LimitsOnly, readable: &[], writable: scratch.path(), may_spawn: true };
        let run = sandbox::run_tool(command, None, &access, BUDGET, cancel)?;
        if run.ending != Ending::Exited(0) {
            let cause = plain_text(&run.printed.text());
            let error = Error::Toolchain(format!(
                "{} cannot build the grader's {}: {cause}. Check that `cc` is installed, and run `rustup update`",
                toolchain.version, self.name
            ));
            return Err(tools::real_cause(error, cache));
        }
        store(&scratch.path().join(output), key, cache)
    }
}

pub fn rustc(toolchain: &Toolchain, folder: &Path) -> Command {
    let mut command = tools::command(&toolchain.rustc, folder);
    command.arg("--sysroot").arg(&toolchain.sysroot).envs(cfg!(target_os = "linux").then_some(HUGE_PAGES));
    // Scratch folders have random names, which must not reach what is built.
    let mut remap = std::ffi::OsString::from("--remap-path-prefix=");
    remap.extend([folder.as_os_str(), "=.".as_ref()]);
    command.arg(remap);
    command
}

pub fn store(built: &Path, key: Key, cache: &Cache) -> Result<PathBuf, Error> {
    Ok(cache.put(key, &fs::read(built).map_err(|error| cache.error(error))?)?)
}
