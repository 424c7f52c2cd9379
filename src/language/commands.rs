//! Builds a source file by its language's commands, in the sandbox.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::installation::Installation;
use super::layout::{self, Placed};
use super::precompiled::Header;
use super::program::{Host, Program, Start};
use super::registry::{Language, PYTHON};
use super::{
    Additions, BuildRequest, Built, CompileError, Error, Include, complaints, packed, precompiled, python, tools, words,
};
use crate::disk::cache::{Cache, Key};
use crate::model::interface::{Part, Source};
use crate::sandbox::{self, Access, Budget, Cancel, Ending, Pinned, Run};

/// What a compiler needs besides: headers, and the assembler and linker that it starts.
#[rustfmt::skip]
pub const FOR_BUILDS: [&str; 8] = [
    "/bin", "/usr/bin", "/usr/include", "/usr/libexec", "/usr/share/locale",
    "/usr/local/bin", "/usr/local/include", "/usr/local/libexec",
];
/// Python's driver imports nothing from here, so a student's `json.py` cannot stand in for one of its modules.
const PYTHON_HELPERS: &str = "own-files";

pub struct Commands<'a> {
    pub language: &'a Arc<Language>,
    pub installation: Arc<Installation>,
    pub request: &'a BuildRequest<'a>,
    pub host: Arc<Host>,
    pub cache: &'a Cache,
}

/// Whether the interpreter starts once and forks for each test, rather than running its `run` command each time.
pub fn is_forked(language: &Language, request: &BuildRequest) -> bool {
    language.name == PYTHON && request.part == Part::Solution
}

/// One way to fill in a command.
#[derive(Clone, Copy)]
struct Variant<'a> {
    edition: u16,
    dialect: &'a str,
    sources: &'a [String],
}

/// All that a build needs.
struct Plan<'a> {
    /// The main file comes first.
    sources: Vec<Placed<'a>>,
    /// Names and contents: the sources, and the driver's files.
    files: Vec<(String, Vec<u8>)>,
    /// Tried in turn, until one succeeds. There is at least one.
    builds: Vec<Vec<String>>,
    run: Vec<String>,
}

impl<'a> Commands<'a> {
    pub fn build(&self, cancel: &Cancel) -> Result<Built, Error> {
        let plan = self.plan();
        let key = Key::new("built folder").with(self.installation.identity(self.language));
        let key = key.with(format!("{:?} {:?} {}", plan.builds, self.host.isolation, self.request.limits.compile_ms));
        let key = plan.files.iter().fold(key, |key, (name, contents)| key.with(name).with(contents));
        if let Some(entry) = self.cache.get(key) {
            let folder = self.cache.scratch()?;
            let note = packed::unpack(&entry, folder.path()).map_err(|error| self.cache.error(error))?;
            return Ok(Ok(self.program(&plan, folder, note)));
        }
        let failure = match self.compile(&plan, &plan.builds[0], cancel)? {
            Ok(built) => return self.keep(&plan, key, built, String::new()),
            Err(failure) => failure,
        };
        let limit = tools::limit_passed(&failure, self.request.limits);
        if limit.is_none() {
            for build in &plan.builds[1..] {
                if let Ok(built) = self.compile(&plan, build, cancel)? {
                    return self.keep(&plan, key, built, fallback_note(&plan.builds[0], build));
                }
            }
        }
        let output = failure.printed.text();
        tools::check_machine(self.request.limits, self.cache)?;
        if self.language.build.is_empty() && !is_forked(self.language, self.request) {
            return Err(tools::cannot_work(&output));
        }
        self.check_toolchain(cancel)?;
        Ok(Err(match limit {
            Some(limit) => self.past_limit(&limit),
            None => complaints::compile_error(&output, &plan.sources),
        }))
    }

    fn plan(&self) -> Plan<'a> {
        let is_forked = is_forked(self.language, self.request);
        let sources = self.sources(is_forked);
        let mut files: Vec<_> = sources.iter().map(|file| (file.name.clone(), self.contents(file.source))).collect();
        let (build, run) = if is_forked {
            files.extend(python::driver_files(self.request).into_iter().map(|(name, text)| (name, text.into())));
            python::commands(&self.language.run[0])
        } else if self.language.build.is_empty() {
            // An interpreter that cannot start in the sandbox must not pass for a program that fails.
            (self.language.version.clone(), self.language.run.clone())
        } else {
            (self.language.build.clone(), self.language.run.clone())
        };

        let helpers =
            sources[1..].iter().filter(|file| self.language.has(&file.name) && file.is_compiled_with(&sources));
        let compiled: Vec<_> = sources[..1].iter().chain(helpers).map(Placed::argument).collect();
        let editions = self.request.form.rust().editions();
        let dialect = self.language.dialects.first().map_or("", String::as_str);
        let usual = Variant { edition: editions[0], dialect, sources: &compiled };
        let mut variants = vec![usual];
        variants.extend(editions.iter().map(|&edition| Variant { edition, ..usual }));
        variants.extend(self.language.dialects.iter().map(|dialect| Variant { dialect, ..usual }));
        // A broken file that merely lies beside the solution must not cost its points.
        variants.push(Variant { sources: &compiled[..1], ..usual });
        let mut builds = Vec::new();
        for command in variants.into_iter().map(|variant| self.fill_in(&build, variant)) {
            if !builds.contains(&command) {
                builds.push(command);
            }
        }
        Plan { run: self.fill_in(&run, usual), sources, files, builds }
    }

    fn sources(&self, is_forked: bool) -> Vec<Placed<'a>> {
        let source = self.main();
        let (mut name, mut included) = (self.file_name(source), self.included());
        let mut taken: Vec<_> = included.iter().map(|file| file.name.as_str()).collect();
        taken.extend(self.language.source.is_some().then_some(name.as_str()));
        let mut helpers = layout::helpers(self.request, &taken);
        if is_forked {
            // Included data stays where the program runs.
            let modules = included.iter_mut().filter(|file| self.language.has(&file.name));
            helpers.iter_mut().chain(modules).for_each(|file| file.name = format!("{PYTHON_HELPERS}/{}", file.name));
        }
        helpers.append(&mut included);
        while helpers.iter().any(|helper| Path::new(&helper.name).starts_with(&name)) {
            name.insert(0, '_');
        }
        [Placed { name, source }].into_iter().chain(helpers).collect()
    }

    fn file_name(&self, source: &Source) -> String {
        match &self.language.source {
            Some(pattern) => pattern.replace("{class}", &words::java_classes(&source.text).file),
            None => format!("solution.{}", self.language.extensions[0]),
        }
    }

    fn includes(&self) -> Vec<&'a Include> {
        if self.request.part == Part::Solution {
            self.request.additions.includes_for(self.language)
        } else {
            Vec::new()
        }
    }

    /// Where the program starts.
    fn main(&self) -> &'a Source {
        self.includes().into_iter().find_map(Include::driver).unwrap_or(self.request.source)
    }

    /// What the problem lays beside the main file. If that is the problem's too, the solution is among these.
    fn included(&self) -> Vec<Placed<'a>> {
        let (includes, solution) = (self.includes(), self.request.source);
        let mut placed: Vec<Placed> = Vec::new();
        for (name, source) in includes.iter().flat_map(|include| &include.files) {
            if !std::ptr::eq(source, self.main()) && placed.iter().all(|file| file.name != *name) {
                placed.push(Placed { name: name.clone(), source });
            }
        }
        if let Some(include) = includes.iter().find(|include| include.driver().is_some()) {
            let name = include.solution.clone().unwrap_or_else(|| self.file_name(solution));
            placed.retain(|file| file.name != name);
            placed.push(Placed { name, source: solution });
        }
        placed
    }

    /// A Python file can declare its encoding on its first two lines, and then the interpreter reads its own bytes.
    fn contents(&self, source: &Source) -> Vec<u8> {
        let declares =
            |line: &str| line.trim_start().starts_with('#') && (line.contains("coding:") || line.contains("coding="));
        match &source.legacy {
            Some(bytes) if self.language.name == PYTHON && source.text.lines().take(2).any(declares) => bytes.clone(),
            _ => source.text.clone().into(),
        }
    }

    fn fill_in(&self, command: &[String], variant: Variant) -> Vec<String> {
        let main = words::java_classes(&self.main().text).main;
        let fill_in = |word: &String| match word.as_str() {
            "{sources}" => variant.sources.to_vec(),
            "{dialect}" => variant.dialect.split_whitespace().map(str::to_owned).collect(),
            _ => vec![
                word.replace("{source}", &variant.sources[0])
                    .replace("{main}", &main)
                    .replace("{memory_mib}", &self.request.limits.memory_mib.to_string())
                    .replace("{edition}", &variant.edition.to_string())
                    .replace("{overflow_checks}", &self.request.form.rust().overflow_checks.to_string()),
            ],
        };
        command.iter().flat_map(fill_in).collect()
    }

    /// The first word of a command is one of the toolchain's programs, or one that the build made.
    fn locate(&self, word: &str, folder: &Path) -> PathBuf {
        self.installation.programs.get(word).cloned().unwrap_or_else(|| folder.join(word.trim_start_matches("./")))
    }

    /// The built folder, or the run that failed.
    fn compile(&self, plan: &Plan, build: &[String], cancel: &Cancel) -> Result<Result<BuiltFolder, Run>, Error> {
        let folder = self.cache.scratch()?;
        tools::write_files(folder.path(), plan.files.iter().map(|(name, bytes)| (name.as_str(), bytes)), self.cache)?;
        let main = Pinned::new(&folder.path().join(&plan.sources[0].name))?;
        if build.is_empty() {
            return Ok(Ok(BuiltFolder { folder, main }));
        }
        let mut precompiled = None;
        if let Some(name) = self.header_to_precompile() {
            let toolchain = self.installation.identity(self.language).with(format!("{:?}", self.host.isolation));
            let header = Header { name, build, source: &plan.sources[0].name, toolchain, cache: self.cache };
            precompiled = header
                .link_into(folder.path(), |build, folder, budget| self.run(build, folder, None, budget, cancel))?;
        }
        let run = self.run(build, folder.path(), precompiled, tools::build_budget(self.request.limits), cancel)?;
        main.check()?;
        Ok(if run.ending == Ending::Exited(0) { Ok(BuiltFolder { folder, main }) } else { Err(run) })
    }

    fn run(
        &self,
        build: &[String],
        folder: &Path,
        also_readable: Option<PathBuf>,
        budget: Budget,
        cancel: &Cancel,
    ) -> Result<Run, Error> {
        let program = self.locate(&build[0], folder);
        let beside = program.parent().unwrap_or(folder).display();
        let mut command = tools::command(&program, folder);
        command.args(&build[1..]).env("PATH", format!("/usr/bin:/bin:{beside}")).envs(&self.language.environment);
        let readable =
            &[&self.installation.readable, &FOR_BUILDS.map(PathBuf::from)[..], also_readable.as_slice()].concat();
        let access = Access { isolation: self.host.isolation, readable, writable: folder, may_spawn: true };
        Ok(sandbox::run_tool(command, None, &access, budget, cancel)?)
    }

    fn header_to_precompile(&self) -> Option<&str> {
        let header = self.language.precompile.as_deref()?;
        let is_searched = self.language.build.iter().any(|word| word == precompiled::SEARCH_FLAG);
        let is_alone = self.request.siblings.is_empty() && self.includes().is_empty();
        (is_searched && is_alone && precompiled::suits(&self.request.source.text, header)).then_some(header)
    }

    fn keep(&self, plan: &Plan, key: Key, built: BuiltFolder, note: String) -> Result<Built, Error> {
        let entry = packed::pack(built.folder.path(), &note);
        built.main.check()?;
        let Some(entry) = entry.map_err(|error| self.cache.error(error))? else {
            return Ok(Err(self.past_limit(&format!("size limit of {} MiB in all", packed::MAX_MIB))));
        };
        self.cache.put(key, &entry)?;
        Ok(Ok(self.program(plan, built.folder, note)))
    }

    fn program(&self, plan: &Plan, folder: TempDir, note: String) -> Program {
        let program = self.locate(&plan.run[0], folder.path());
        let start = Start::Command {
            words: [program.into()].into_iter().chain(plan.run[1..].iter().map(OsString::from)).collect(),
            readable: self.installation.readable.iter().cloned().chain([folder.path().into()]).collect(),
            folder: Arc::new(folder),
            is_forked: is_forked(self.language, self.request),
        };
        let own = plan.sources.iter().find(|file| std::ptr::eq(file.source, self.request.source));
        let mut program =
            Program::new(self.language, start, own.unwrap_or(&plan.sources[0]).name.clone(), self.host.clone());
        program.notes.extend((!note.is_empty()).then_some(note));
        program
    }

    /// A compiler that lacks its headers points at the file too, so a failure counts only if the starter builds now.
    pub fn check_toolchain(&self, cancel: &Cancel) -> Result<(), Error> {
        // It is built as the file was: with the precompiled header, if that was used.
        let include = self.header_to_precompile().map(|header| format!("#include <{header}>\n")).unwrap_or_default();
        let source = Source::new("", include + &self.language.starter(self.request.form));
        if source.text.is_empty() {
            return Ok(());
        }
        let limits = self.request.limits.generous();
        let request =
            BuildRequest { source: &source, siblings: &[], limits, additions: Additions::NONE, ..*self.request };
        let control =
            Commands { request: &request, host: self.host.clone(), installation: self.installation.clone(), ..*self };
        let plan = control.plan();
        let built = control.compile(&plan, &plan.builds[0], cancel)?;
        built.map(drop).map_err(|failure| tools::cannot_work(&failure.printed.text()))
    }

    fn past_limit(&self, limit: &str) -> CompileError {
        let message = format!("error: the build of {} went past its {limit}", self.request.source.path);
        CompileError { message, marks: Vec::new(), mended: None }
    }
}

/// A folder in which a build has succeeded.
struct BuiltFolder {
    folder: TempDir,
    /// If it is gone, someone has emptied the folder.
    main: Pinned,
}

fn fallback_note(usual: &[String], used: &[String]) -> String {
    let only_in = |one: &[String], other: &[String]| {
        one.iter().filter(|word| !other.contains(word)).map(String::as_str).collect::<Vec<_>>().join(" ")
    };
    match (only_in(usual, used), only_in(used, usual)) {
        (dropped, added) if added.is_empty() => {
            format!("Built without `{dropped}`, because it does not compile with it.")
        }
        (dropped, added) => format!("Built with `{added}`, because it does not compile with `{dropped}`."),
    }
}
