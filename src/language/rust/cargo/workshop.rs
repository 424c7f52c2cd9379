//! Makes one of a recipe's calls of rustc, in the sandbox, until what is left of the instructor's code compiles.

use std::ffi::OsString;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::recipe::{Recipe, Target};
use super::salvage::{self, Loss};
use super::tree::Tree;
use crate::disk::cache::Cache;
use crate::language::commands::FOR_BUILDS;
use crate::language::installation::Installation;
use crate::language::program::Host;
use crate::language::rust::compiler::Compiler;
use crate::language::rust::diagnostics::{Message, located_errors, plain_text};
use crate::language::rust::support::{self, WITNESS};
use crate::language::rust::toolchain::Toolchain;
use crate::language::{Error, Language, tools};
use crate::model::limits::Limits;
use crate::model::project::{CARGO_MANIFEST, Project};
use crate::parallel;
use crate::sandbox::{self, Access, Cancel, Ending, Pinned, Run};

/// rustc finds errors in names, then in types, then in borrows, and each removal may bring more.
const MAX_ROUNDS: usize = 8;
const OUTPUT: &str = "gauntlet-built";

pub struct Workshop<'a> {
    pub(super) project: &'a Project,
    pub(super) recipe: Recipe,
    pub(super) language: &'a Arc<Language>,
    pub(super) host: Arc<Host>,
    pub(super) cache: &'a Cache,
    /// What any program of tests reads.
    pub(super) runtime: Vec<PathBuf>,
    toolchain: &'a Toolchain,
    witness: PathBuf,
    limits: Limits,
    cancel: &'a Cancel,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    Library,
    Tests,
    /// Only whether a program compiles.
    Check,
    /// The errors of an example that must not compile.
    Refusal,
}

/// Of the standard library.
#[derive(Clone, Copy, PartialEq)]
enum Linking {
    /// Much the quicker.
    Shared,
    /// The shared one would not use a test's own allocator. The witness then sees no panics, which are only printed.
    Static,
}

/// What came of one target.
pub struct Made {
    pub folder: Arc<TempDir>,
    /// As it was built last.
    pub tree: Tree,
    pub losses: Vec<Loss>,
    pub file: Result<PathBuf, Failure>,
}

pub enum Failure {
    Errors(Vec<Message>),
    /// It points at no line.
    Whole(String),
}

/// The project's libraries, built with the student's code.
#[derive(Default, Clone)]
pub struct Libraries(pub Vec<(PathBuf, Arc<TempDir>)>);

impl<'a> Workshop<'a> {
    pub fn new(
        project: &'a Project,
        compiler: &'a Compiler,
        (language, installation): (&'a Arc<Language>, &Installation),
        limits: Limits,
        cancel: &'a Cancel,
    ) -> Result<Self, Error> {
        let (toolchain, cache) = (&compiler.toolchain, &compiler.cache);
        let support =
            || Ok::<_, Error>((compiler.launcher_host(false, cancel)?, WITNESS.build(toolchain, cache, cancel)?));
        let (recipe, support) = parallel::both(2, || Recipe::of(project, toolchain, cache, cancel), support);
        let (recipe, (host, witness)) = (recipe?, support?);
        let runtime = [&installation.readable, &toolchain.readable, &recipe.readable, &[witness.clone()][..]].concat();
        Ok(Self { project, recipe, language, host, cache, runtime, toolchain, witness, limits, cancel })
    }

    pub(super) fn make(
        &self,
        target: &Target,
        product: Product,
        mut tree: Tree,
        libraries: &Libraries,
    ) -> Result<Made, Error> {
        let folder = Arc::new(self.cache.scratch()?);
        let name = if product == Product::Library { target.library_file() } else { target.name.clone() };
        let output = folder.path().join(OUTPUT).join(name);
        fs::create_dir(folder.path().join(OUTPUT)).map_err(|error| self.cache.error(error))?;
        let has_allocator = tree.values().any(|file| file.text.contains("#[global_allocator]"));
        let linking = if has_allocator { Linking::Static } else { Linking::Shared };
        let mut losses = Vec::new();
        let mut round = 0;
        let file = loop {
            round += 1;
            tools::write_files(
                folder.path(),
                tree.iter().map(|(name, file)| (name.as_str(), file.as_written())),
                self.cache,
            )?;
            let pinned = Pinned::new(&folder.path().join(CARGO_MANIFEST))?;
            let run = self.call(target, product, &output, libraries, linking, self.limits)?;
            pinned.check()?;
            if run.ending == Ending::Exited(0) {
                // In the sandbox a linker cannot mark its output as a program.
                fs::set_permissions(&output, Permissions::from_mode(0o700)).map_err(|error| self.cache.error(error))?;
                break Ok(output);
            }
            let errors = located_errors(&run.printed.text());
            if errors.is_empty() {
                break Err(Failure::Whole(self.unlocated(&run, target)?));
            }
            let may_cut = product != Product::Refusal && round < MAX_ROUNDS;
            match may_cut.then(|| salvage::cut(&mut tree, &target.root, &errors, &self.project.public_names)).flatten()
            {
                Some(more) => losses.extend(more),
                None => break Err(Failure::Errors(errors)),
            }
        };
        Ok(Made { folder, tree, losses, file })
    }

    /// The flags that say what the target is compiled with.
    pub(super) fn flags(&self, target: &Target, libraries: &Libraries) -> Vec<OsString> {
        let joined = |start: String, path: &Path| OsString::from_iter([start.as_ref(), path.as_os_str()]);
        let externs = target.externs.iter().map(|(name, file)| {
            let own = libraries.0.iter().map(|(built, _)| built).find(|built| built.file_stem() == file.file_stem());
            joined(format!("--extern={name}="), own.unwrap_or(file))
        });
        let folders = libraries.0.iter().map(|(_, folder)| joined("-Ldependency=".into(), &folder.path().join(OUTPUT)));
        let named = [format!("--crate-name={}", target.name)].into_iter().chain(target.flags.iter().cloned());
        named.map(OsString::from).chain(externs).chain(folders).collect()
    }

    /// What those flags name, and the toolchain.
    pub(super) fn readable(&self, libraries: &Libraries) -> Vec<PathBuf> {
        let folders = libraries.0.iter().map(|(_, folder)| folder.path().to_owned());
        self.runtime.iter().cloned().chain(folders).collect()
    }

    /// The crate's files lie beside the folder of `output`.
    fn call(
        &self,
        target: &Target,
        product: Product,
        output: &Path,
        libraries: &Libraries,
        linking: Linking,
        limits: Limits,
    ) -> Result<Run, Error> {
        let folder = output.ancestors().nth(2).unwrap_or(output);
        let mut rustc = support::rustc(self.toolchain, folder);
        rustc.envs(target.environment.iter().cloned()).env("PATH", "/usr/bin:/bin");
        rustc.args(self.flags(target, libraries)).arg(format!("--edition={}", target.edition));
        rustc.args(["--error-format=json", "-Cembed-bitcode=no", "-Ccodegen-units=1"]);
        rustc.args((linking == Linking::Shared).then_some("-Cprefer-dynamic"));
        rustc.args((product != Product::Refusal).then_some("--cap-lints=allow"));
        match product {
            Product::Library => rustc.arg(target.as_library()),
            Product::Check => rustc.args([target.as_library(), "--emit=metadata"]),
            // An example may be refused by a lint, or by a constant that is worked out late.
            Product::Refusal => rustc.args(["--test", "--emit=obj"]),
            Product::Tests => {
                let standard = format!(
                    "-Wl,--disable-new-dtags,--allow-shlib-undefined,-rpath,{}",
                    self.toolchain.library_folder.display()
                );
                let linked = ["-Wl,--no-as-needed", &self.witness.to_string_lossy(), &standard]
                    .map(|word| format!("-Clink-arg={word}"));
                rustc.args(["--test", "-Cstrip=symbols"]).args(linked)
            }
        };
        rustc.arg("-o").arg(output).arg(&target.root);
        let readable = [self.readable(libraries), FOR_BUILDS.map(PathBuf::from).into()].concat();
        let access = Access { isolation: self.host.isolation, readable: &readable, writable: folder, may_spawn: true };
        Ok(sandbox::run_tool(rustc, None, &access, tools::build_budget(limits), self.cancel)?)
    }

    /// Why a build failed without pointing at any line. That is the code's fault only if an empty file still builds.
    fn unlocated(&self, failure: &Run, target: &Target) -> Result<String, Error> {
        tools::check_machine(self.limits, self.cache)?;
        let folder = self.cache.scratch()?;
        tools::write_files(
            folder.path(),
            [("empty.rs", ""), (&*format!("{OUTPUT}/empty"), "")].into_iter(),
            self.cache,
        )?;
        let control = Target { root: "empty.rs".into(), externs: Vec::new(), ..target.clone() };
        let output = folder.path().join(OUTPUT).join("empty");
        let run = self.call(
            &control,
            Product::Tests,
            &output,
            &Libraries::default(),
            Linking::Shared,
            self.limits.generous(),
        )?;
        if run.ending != Ending::Exited(0) {
            return Err(tools::cannot_work(&plain_text(&run.printed.text())));
        }
        Ok(match tools::limit_passed(failure, self.limits) {
            Some(limit) => format!("the build went past its {limit}"),
            None => format!("the build failed: {}", plain_text(&failure.printed.text())),
        })
    }

    /// The names of a program's tests. No code of the student's runs.
    pub(super) fn list(&self, program: &Path) -> Result<Vec<String>, Error> {
        let folder = self.cache.scratch()?;
        let mut command = tools::command(program, folder.path());
        command.args(["--list", "--format=terse"]);
        let readable = [&self.runtime, &[program.to_owned()][..]].concat();
        let access =
            Access { isolation: self.host.isolation, readable: &readable, writable: folder.path(), may_spawn: false };
        let run = sandbox::run_tool(command, None, &access, tools::build_budget(self.limits), self.cancel)?;
        let printed = run.printed.text();
        if run.ending != Ending::Exited(0) && !self.project.allows_unsafe {
            return Err(tools::cannot_work(&format!("a program of tests does not start: {printed}")));
        }
        Ok(printed.lines().filter_map(|line| Some(line.strip_suffix(": test")?.to_owned())).collect())
    }
}
