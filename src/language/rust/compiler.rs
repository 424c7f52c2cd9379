//! Builds one file, in the sandbox: rustc makes an object, and the linker makes that a shared library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use super::diagnostics::{self, Context, Message, compile_error};
use super::entry::Entry;
use super::glue::{Glue, SOLUTION_FILE, expected_signature};
use super::outline::Outline;
use super::support::{self, LAUNCHER, RUNTIME};
use super::tokens::{LexError, MAX_DEPTH};
use super::toolchain::Toolchain;
use crate::disk::cache::{Cache, Key};
use crate::language::{BuildRequest, Built, Error, Host, Program};
use crate::model::diagnostic::Diagnostic;
use crate::model::limits::MIB;
use crate::sandbox::{self, Access, Budget, Cancel, Ending, Exceeded, Isolation, Pinned, Run};

const MEMORY_MIB: u64 = 2048;
const BINARY_MIB: u64 = 32;
const LIBRARY_FILE: &str = "solution.so";

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--crate-name=solution", "--crate-type=cdylib", "--emit=obj", "-Cprefer-dynamic",
    "-Copt-level=2", "-Ccodegen-units=1", "-Cembed-bitcode=no",
    // A warning never fails a build, even under `#![deny(warnings)]`.
    "--cap-lints=allow", "--error-format=json",
];

/// The standard library's symbols stay undefined: the launcher has them loaded. Panics need the frame header.
const LINKER_FLAGS: &[&str] = if cfg!(target_os = "linux") {
    &["-shared", "--eh-frame-hdr", "-z", "noexecstack"]
} else {
    &["-shared", "-Wl,-undefined,dynamic_lookup"]
};

pub struct Compiler {
    toolchain: Toolchain,
    cache: Cache,
    isolation: Isolation,
    host: Mutex<Option<Arc<Host>>>,
}

impl Compiler {
    pub fn new(cache: Cache, isolation: Isolation) -> Result<Self, Error> {
        Ok(Self { toolchain: Toolchain::find(&cache)?, cache, isolation, host: Mutex::default() })
    }

    pub fn version(&self) -> &str {
        &self.toolchain.version
    }

    /// Changes whenever the same source could build differently.
    pub fn identity(&self) -> Key {
        self.toolchain.identity().with(format!("{:?}", self.isolation))
    }

    pub fn build(&self, request: &BuildRequest, cancel: &Cancel) -> Result<Built, Error> {
        let source = request.source;
        let refuse = |diagnostic| Ok(Err(compile_error(source, &[diagnostic])));
        let (glue, entry) = match Outline::of(&source.text) {
            Ok(outline) => match Entry::find(&outline, request.part, request.interface) {
                Ok(entry) => (Glue::new(request, &outline, &entry), Some(entry.span)),
                Err(diagnostic) => return refuse(diagnostic),
            },
            Err(LexError::Malformed) => (Glue::none(&source.text), None),
            Err(LexError::TooDeep) => {
                let message = format!("brackets nest deeper than the limit of {MAX_DEPTH} levels");
                return refuse(Diagnostic::new(message, None, "split the expression up"));
            }
        };
        let host = self.host(cancel)?;
        let failure = match self.compile(request, &glue, &host, cancel)? {
            Ok(library) => return Ok(Ok(Program { library, host })),
            Err(failure) => failure,
        };
        let mut errors = diagnostics::located_errors(&failure.printed.text());
        // Without the glue, every name that it supplies is reported as missing.
        if entry.is_none() && errors.iter().any(Message::is_syntax_error) {
            errors.retain(Message::is_syntax_error);
        }
        if errors.is_empty() {
            return refuse(self.unlocated_failure(request, &failure, &host, cancel)?);
        }
        let expected_signature = expected_signature(request.part, request.interface);
        Ok(Err(Context { source, inserted: glue.inserted, entry, expected_signature }.explain(&errors)))
    }

    fn host(&self, cancel: &Cancel) -> Result<Arc<Host>, Error> {
        let mut host = self.host.lock().unwrap_or_else(PoisonError::into_inner);
        // The cache may have been deleted under a long-running grader.
        if let Some(host) = host.as_ref().filter(|host| host.launcher.exists() && host.preload[0].exists()) {
            return Ok(host.clone());
        }
        let (launcher, runtime) = std::thread::scope(|scope| {
            let launcher = scope.spawn(|| LAUNCHER.build(&self.toolchain, &self.cache, cancel));
            let runtime = RUNTIME.build(&self.toolchain, &self.cache, cancel);
            (launcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), runtime)
        });
        let maths = cfg!(target_os = "linux").then(|| "libm.so.6".into());
        let built = Host {
            launcher: launcher?,
            preload: [runtime?].into_iter().chain(maths).collect(),
            library_path: self.toolchain.library_folder.clone(),
            scratch: self.cache.scratch_folder(),
            isolation: self.isolation,
        };
        Ok(host.insert(Arc::new(built)).clone())
    }

    /// The library, or the run of the tool that failed.
    fn compile(
        &self,
        request: &BuildRequest,
        glue: &Glue,
        host: &Host,
        cancel: &Cancel,
    ) -> Result<Result<PathBuf, Run>, Error> {
        let (runtime, options) = (&host.preload[0], request.interface.rust);
        let mut flags: Vec<String> = FLAGS.iter().map(|flag| (*flag).to_owned()).collect();
        flags.extend([
            format!("--edition={}", options.edition),
            format!("-Coverflow-checks={}", options.overflow_checks),
        ]);
        flags.extend(request.trace_panics.then(|| "-Cdebuginfo=line-tables-only".into()));
        let key =
            Key::new("build").with(self.identity()).with(runtime.file_name().unwrap_or_default().as_encoded_bytes());
        let key = key.with(flags.concat()).with(LINKER_FLAGS.concat()).with(request.limits.compile_ms.to_le_bytes());
        let key = glue.files.iter().fold(key, |key, (_, text)| key.with(text));
        if let Some(library) = self.cache.program(key) {
            return Ok(Ok(library));
        }

        let scratch = self.cache.scratch()?;
        let folder = scratch.path();
        support::write_files(folder, glue.files.iter().map(|(name, text)| (*name, text.as_str())), &self.cache)?;
        let inputs = glue.files.iter().map(|(name, _)| folder.join(name)).chain([runtime.clone()]);
        let inputs = inputs.map(|path| Pinned::new(&path)).collect::<Result<Vec<_>, _>>()?;
        let mut runtime_flag = OsString::from("--extern=gauntlet_runtime=");
        runtime_flag.push(runtime);
        let mut rustc = support::rustc(&self.toolchain, folder);
        rustc.args(flags).arg(runtime_flag).arg(SOLUTION_FILE);
        let mut linker = support::tool(&self.toolchain.linker, folder);
        linker.args(LINKER_FLAGS).args(["-o", LIBRARY_FILE, "solution.o"]).arg(&self.toolchain.builtins);
        for command in [rustc, linker] {
            let run = self.run_confined(command, folder, runtime, request, cancel)?;
            if run.ending != Ending::Exited(0) {
                inputs.iter().try_for_each(Pinned::check)?;
                return Ok(Err(run));
            }
        }
        support::store(&folder.join(LIBRARY_FILE), key, &self.cache).map(Ok)
    }

    fn run_confined(
        &self,
        command: Command,
        folder: &Path,
        runtime: &Path,
        request: &BuildRequest,
        cancel: &Cancel,
    ) -> Result<Run, Error> {
        let readable = [self.toolchain.readable.as_slice(), &[runtime.to_owned()]].concat();
        let access = (self.isolation == Isolation::Full).then_some(Access { readable: &readable, writable: folder });
        let time = Duration::from_millis(request.limits.compile_ms);
        let budget = Budget {
            time,
            overtime: Duration::ZERO,
            memory_bytes: MEMORY_MIB * MIB,
            output_bytes: 16 * MIB,
            reply_bytes: BINARY_MIB * MIB,
        };
        Ok(sandbox::run_tool(command, access.as_ref(), budget, cancel)?)
    }

    /// A build failed without pointing at any line. That is the file's fault only if an empty file still builds.
    fn unlocated_failure(
        &self,
        request: &BuildRequest,
        failure: &Run,
        host: &Host,
        cancel: &Cancel,
    ) -> Result<Diagnostic, Error> {
        let output = diagnostics::plain_text(&failure.printed.text());
        let is_disk_full =
            ["No space left on device", "Disk quota exceeded"].iter().any(|cause| output.contains(cause));
        let never_cached = format!("// {:?}\nextern crate gauntlet_runtime;", std::time::SystemTime::now());
        let control = BuildRequest { limits: request.limits.generous(), ..*request };
        if is_disk_full || self.compile(&control, &Glue::none(&never_cached), host, cancel)?.is_err() {
            let cache = self.cache.root().display();
            return Err(Error::Toolchain(format!(
                "the compiler cannot work here: {output}. Check that there is disk space in {cache}, then run `gauntlet doctor`"
            )));
        }
        let limit = match failure.ending {
            Ending::Exceeded(Exceeded::Cpu | Exceeded::Sleep) => {
                format!("time limit of {} ms", request.limits.compile_ms)
            }
            Ending::Exceeded(Exceeded::Memory) => format!("memory limit of {MEMORY_MIB} MiB"),
            Ending::Signalled(libc::SIGXFSZ) => format!("size limit of {BINARY_MIB} MiB"),
            _ => return Ok(Diagnostic::new(format!("the build failed: {output}"), None, "simplify the code")),
        };
        let help = "look for a huge constant or static, or an endless macro or constant expression";
        Ok(Diagnostic::new(format!("the build went past its {limit}"), None, help))
    }
}
