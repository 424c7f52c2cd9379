//! Builds one file, in the sandbox: rustc makes an object, and the linker makes that a shared library.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};

use super::diagnostics::{self, Message};
use super::glue::SOLUTION_FILE;
use super::support::{self, LAUNCHER, LAUNCHER_LIBRARY, RUNTIME, Support};
use super::toolchain::Toolchain;
use crate::disk::cache::{Cache, Key};
use crate::language::program::{Host, Start};
use crate::language::{BuildRequest, Error, Language, Profile, Program, layout, tools};
use crate::model::diagnostic::Diagnostic;
use crate::model::interface::Part;
use crate::parallel;
use crate::sandbox::{self, Access, Cancel, Ending, Isolation, Pinned, Run};

const LIBRARY_FILE: &str = "solution.so";

#[rustfmt::skip]
const FLAGS: &[&str] = &[
    "--crate-name=solution", "--crate-type=cdylib", "--emit=obj", "-Cprefer-dynamic",
    "-Ccodegen-units=1", "-Cembed-bitcode=no",
    // A warning never fails a build, even under `#![deny(warnings)]`.
    "--cap-lints=allow", "--error-format=json",
];

/// The standard library's symbols stay undefined: the launcher has them loaded. Panics need the frame header.
const LINKER_FLAGS: &[&str] = if cfg!(target_os = "linux") {
    &["-shared", "--eh-frame-hdr", "-z", "noexecstack"]
} else {
    &["-shared", "-Wl,-undefined,dynamic_lookup"]
};

fn profile_flags(profile: Profile) -> &'static [&'static str] {
    match profile {
        Profile::Usual => &["-Copt-level=2"],
        Profile::Traced => &["-Copt-level=2", "-Cdebuginfo=line-tables-only"],
        Profile::Quick => &["-Copt-level=0", "-Cdebug-assertions=no"],
    }
}

pub enum Rejection {
    Located(Vec<Message>),
    /// It points at no line.
    Whole(Diagnostic),
}

pub struct Compiler {
    pub(super) toolchain: Toolchain,
    pub(super) cache: Cache,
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

    pub fn program(&self) -> &Path {
        &self.toolchain.rustc
    }

    /// Changes whenever the same source could build differently.
    pub fn identity(&self) -> Key {
        self.toolchain.identity().with(format!("{:?}", self.isolation))
    }

    /// `files` are names and contents. A rejection is the files' own fault.
    pub fn compile(
        &self,
        language: &Arc<Language>,
        request: &BuildRequest,
        files: &[(&str, String)],
        edition: u16,
        cancel: &Cancel,
    ) -> Result<Result<Program, Rejection>, Error> {
        let host = self.host(cancel)?;
        let failure = match self.library(request, files, edition, &host, cancel)? {
            Ok(library) => return Ok(Ok(Program::new(language, Start::Library(library), SOLUTION_FILE.into(), host))),
            Err(failure) => failure,
        };
        let errors = diagnostics::located_errors(&failure.printed.text());
        if errors.is_empty() {
            return Ok(Err(Rejection::Whole(self.unlocated_failure(request, &failure, &host, cancel)?)));
        }
        Ok(Err(Rejection::Located(errors)))
    }

    fn host(&self, cancel: &Cancel) -> Result<Arc<Host>, Error> {
        let mut host = self.host.lock().unwrap_or_else(PoisonError::into_inner);
        // The cache may have been deleted under a long-running grader.
        if let Some(host) = host.as_ref().filter(|host| host.launcher.exists() && host.preload[0].exists()) {
            return Ok(host.clone());
        }
        self.check_files()?;
        let build = |part: &Support| part.build(&self.toolchain, &self.cache, cancel);
        let (runtime, launcher) = parallel::both(2, || build(&RUNTIME), || build(&LAUNCHER));
        let maths = cfg!(target_os = "linux").then(|| "libm.so.6".into());
        let built = Host { preload: [runtime?].into_iter().chain(maths).collect(), ..self.bare_host(launcher?) };
        Ok(host.insert(Arc::new(built)).clone())
    }

    /// For programs of any language. An interpreter loads the launcher as a library.
    pub fn launcher_host(&self, as_library: bool, cancel: &Cancel) -> Result<Arc<Host>, Error> {
        // One thread builds it, and the others find it in the cache.
        let _lock = self.host.lock().unwrap_or_else(PoisonError::into_inner);
        self.check_files()?;
        let launcher =
            if as_library { LAUNCHER_LIBRARY } else { LAUNCHER }.build(&self.toolchain, &self.cache, cancel)?;
        Ok(Arc::new(self.bare_host(launcher)))
    }

    fn check_files(&self) -> Result<(), Error> {
        Ok(sandbox::check_files(&self.cache.scratch_folder(), &self.toolchain.rustc, self.isolation)?)
    }

    fn bare_host(&self, launcher: PathBuf) -> Host {
        let (library_path, scratch) = (self.toolchain.library_folder.clone(), self.cache.scratch_folder());
        Host { launcher, preload: Vec::new(), library_path, scratch, isolation: self.isolation }
    }

    /// The library, or the run of the tool that failed.
    fn library(
        &self,
        request: &BuildRequest,
        files: &[(&str, String)],
        edition: u16,
        host: &Host,
        cancel: &Cancel,
    ) -> Result<Result<PathBuf, Run>, Error> {
        let runtime = &host.preload[0];
        let mut flags: Vec<String> = FLAGS.iter().map(|flag| (*flag).to_owned()).collect();
        flags.extend([
            format!("--edition={edition}"),
            format!("-Coverflow-checks={}", request.form.rust().overflow_checks),
        ]);
        flags.extend((request.part == Part::OwnTests).then(|| "--cfg=test".into()));
        let key =
            Key::new("build").with(self.identity()).with(runtime.file_name().unwrap_or_default().as_encoded_bytes());
        let key = key.with(flags.concat()).with(LINKER_FLAGS.concat()).with(request.limits.compile_ms.to_le_bytes());
        let mut files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
        let taken: Vec<_> = files.iter().map(|(name, _)| *name).collect();
        let helpers = layout::helpers(request, &taken);
        files.extend(helpers.iter().map(|helper| (helper.name.as_str(), helper.source.text.as_str())));
        let key = files.iter().fold(key, |key, (name, text)| key.with(name).with(text));
        let key_of = |profile| key.with(profile_flags(profile).concat());
        let usual = || (request.profile == Profile::Quick).then(|| self.cache.program(key_of(Profile::Usual)))?;
        let key = key_of(request.profile);
        if let Some(library) = usual().or_else(|| self.cache.program(key)) {
            return Ok(Ok(library));
        }

        let scratch = self.cache.scratch()?;
        let folder = scratch.path();
        tools::write_files(folder, files.into_iter(), &self.cache)?;
        let inputs = taken.iter().map(|name| folder.join(name)).chain([runtime.clone()]);
        let inputs = inputs.map(|path| Pinned::new(&path)).collect::<Result<Vec<_>, _>>()?;
        let mut runtime_flag = OsString::from("--extern=gauntlet_runtime=");
        runtime_flag.push(runtime);
        let mut rustc = support::rustc(&self.toolchain, folder);
        rustc.args(flags).args(profile_flags(request.profile)).arg(runtime_flag).arg(SOLUTION_FILE);
        let mut linker = tools::command(&self.toolchain.linker, folder);
        linker
            .args(&self.toolchain.linker_flavor)
            .args(LINKER_FLAGS)
            .args(["-o", LIBRARY_FILE, "solution.o"])
            .arg(&self.toolchain.builtins);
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
        let access = Access { isolation: self.isolation, readable: &readable, writable: folder, may_spawn: false };
        Ok(sandbox::run_tool(command, None, &access, tools::build_budget(request.limits), cancel)?)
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
        tools::check_machine(request.limits, &self.cache)?;
        let never_cached = format!("// {:?}\nextern crate gauntlet_runtime;", std::time::SystemTime::now());
        let control = BuildRequest { limits: request.limits.generous(), ..*request };
        let control = self.library(&control, &[(SOLUTION_FILE, never_cached)], 2024, host, cancel)?;
        if let Err(failure) = control {
            return Err(tools::cannot_work(&diagnostics::plain_text(&failure.printed.text())));
        }
        let Some(limit) = tools::limit_passed(failure, request.limits) else {
            return Ok(Diagnostic::new(format!("the build failed: {output}"), None, "simplify the code"));
        };
        let help = "look for a huge constant or static, or an endless macro or constant expression";
        Ok(Diagnostic::new(format!("the build went past its {limit}"), None, help))
    }
}
