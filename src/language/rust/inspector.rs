//! Holds code to a problem's rules, in the sandbox: clippy finds forbidden items by what a name resolves to.
//!
//! Lints are turned on with `--force-warn`, which no `#[allow]` can lift.

use std::ffi::OsString;
use std::fs::File as OpenFile;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::diagnostics::{File, Message, messages, plain_text};
use super::finding::Finding;
use super::tokens::{inside, lex};
use super::toolchain::Toolchain;
use crate::disk::cache::{Cache, Key};
use crate::language::{Error, tools};
use crate::model::code_rules::{CodeRules, UNSAFE};
use crate::model::diagnostic::{Diagnostic, line_of};
use crate::model::interface::Source;
use crate::model::limits::Limits;
use crate::model::report::Mark;
use crate::sandbox::{self, Access, Cancel, Ending, Isolation, Run};

const LISTS: [&str; 3] = ["methods", "types", "macros"];
const CLIPPY_FILE: &str = "clippy.toml";
/// What `cargo clippy` warns of by default.
const ADVICE: [&str; 3] = ["clippy::all", "unused", "nonstandard_style"];
const NO_SUCH_METHOD: &str = "E0599";

/// A crate that builds.
pub struct Package<'a> {
    /// Names and contents.
    pub files: Vec<(String, String)>,
    /// Those of them that the student wrote. Only these are held to the rules.
    pub own: Vec<File<'a>>,
    pub root: &'a str,
    /// All of rustc's flags that decide what is compiled, but the edition.
    pub flags: Vec<OsString>,
    pub environment: Vec<(String, String)>,
    /// What the flags name.
    pub readable: Vec<PathBuf>,
    /// The first with which it builds is used.
    pub editions: Vec<u16>,
    /// Lints that the problem's own design may cause.
    pub excused: &'a [&'a str],
}

pub struct Inspector<'a> {
    toolchain: Toolchain,
    cache: &'a Cache,
    isolation: Isolation,
    rules: &'a CodeRules,
    limits: Limits,
    cancel: &'a Cancel,
}

impl<'a> Inspector<'a> {
    pub fn new(
        cache: &'a Cache,
        isolation: Isolation,
        rules: &'a CodeRules,
        limits: Limits,
        cancel: &'a Cancel,
    ) -> Result<Self, Error> {
        let inspector = Self { toolchain: Toolchain::find(cache)?, cache, isolation, rules, limits, cancel };
        match inspector.unknown_path()? {
            Some(path) => Err(Error::Rules(format!(
                "`{path}`, under [rules] forbid, is no function, method, type, trait or macro. Write it like \
                 `slice::sort`, `std::iter::Iterator::sum` or `std::collections::BinaryHeap`"
            ))),
            None => Ok(inspector),
        }
    }

    /// Each use of what is forbidden.
    pub fn breaches<'p>(&self, package: &Package<'p>) -> Result<Vec<Finding<'p>>, Error> {
        let has_paths = self.rules.paths().next().is_some();
        let hiding = if has_paths || self.rules.clippy > 0 { hidden_from_clippy(package) } else { Vec::new() };
        if self.rules.forbid.is_empty() || !hiding.is_empty() {
            return Ok(hiding);
        }
        let mut lints =
            Vec::from_iter(self.rules.forbid.iter().any(|item| item == UNSAFE).then(|| "unsafe_code".into()));
        if has_paths {
            lints.extend(LISTS.map(|list| format!("clippy::disallowed_{list}")));
        }
        let tool = if has_paths { self.component("clippy-driver", "clippy")? } else { self.toolchain.rustc.clone() };
        let findings = self.lint(&tool, package, &lints, &self.configuration(true))?;
        Ok(findings.into_iter().map(as_breach).collect())
    }

    pub fn clippy_findings(&self, package: &Package) -> Result<Vec<Mark>, Error> {
        if self.rules.clippy == 0 {
            return Ok(Vec::new());
        }
        let lints = ADVICE.map(str::to_owned);
        let findings = self.lint(&self.component("clippy-driver", "clippy")?, package, &lints, "")?;
        let mark = |Finding { source, diagnostic, .. }: Finding| {
            let lint = diagnostic.code.as_deref().unwrap_or("clippy");
            let line = line_of(&source.text, diagnostic.start().unwrap_or(0));
            let message = format!("{} ({lint})", diagnostic.message);
            (!package.excused.contains(&lint)).then(|| Mark { path: source.path.clone(), line, message })
        };
        Ok(findings.into_iter().filter_map(mark).collect())
    }

    pub fn rustfmt_findings<'s>(&self, sources: impl Iterator<Item = &'s Source>) -> Result<Vec<Mark>, Error> {
        if self.rules.rustfmt == 0 {
            return Ok(Vec::new());
        }
        let sources = sources.filter(|source| source.path.ends_with(".rs"));
        Ok(sources.map(|source| self.layout_faults(source)).collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// The first line of each stretch that rustfmt would change.
    fn layout_faults(&self, source: &Source) -> Result<Vec<Mark>, Error> {
        let mark = |line, message: &str| Mark { path: source.path.clone(), line, message: message.into() };
        let tokens = lex(&source.text).unwrap_or_default();
        if let Some(skip) = tokens.iter().find(|token| token.text.trim_start_matches("r#").starts_with("rustfmt")) {
            return Ok(vec![mark(line_of(&source.text, skip.span.start), "rustfmt is told to skip this")]);
        }
        let rustfmt = self.component("rustfmt", "rustfmt")?;
        let scratch = self.cache.scratch()?;
        let files = [("source.rs", source.text.as_str()), ("rustfmt.toml", "")];
        tools::write_files(scratch.path(), files.into_iter(), self.cache)?;
        // The styles differ a little, and which one a student's rustfmt follows depends on how it is started.
        let mut changes = Vec::new();
        for edition in ["2024", "2021", "2018"] {
            let mut command = tools::command(&rustfmt, scratch.path());
            command.args(["--check", "--color=never", "--config-path=rustfmt.toml", "--edition", edition]);
            let stdin = OpenFile::open(scratch.path().join("source.rs")).map_err(|error| self.cache.error(error))?;
            let run = self.run(command, Some(stdin), scratch.path(), &[])?;
            let printed = run.printed.text();
            if run.ending == Ending::Exited(0) && printed.is_empty() {
                return Ok(Vec::new());
            }
            if changes.is_empty() {
                changes = changed_lines(&printed);
            }
        }
        if changes.is_empty() {
            tools::check_machine(self.limits, self.cache)?;
            return Ok(vec![mark(1, "rustfmt cannot read this file")]);
        }
        Ok(changes.into_iter().map(|line| mark(line, "rustfmt would lay this out otherwise")).collect())
    }

    fn component(&self, program: &str, component: &str) -> Result<PathBuf, Error> {
        let path = self.toolchain.sysroot.join("bin").join(program);
        if !path.is_file() {
            let advice = format!("Run `rustup component add {component}`");
            return Err(Error::Toolchain(format!(
                "this problem's [rules] need {component}, which is missing. {advice}"
            )));
        }
        Ok(path)
    }

    /// Each path is in all three lists, and on a line of its own in each.
    fn configuration(&self, is_quiet: bool) -> String {
        let entry = |path| format!("{{ path = \"{path}\", allow-invalid = {is_quiet} }},\n");
        let entries: String = self.rules.paths().map(entry).collect();
        LISTS.map(|list| format!("disallowed-{list} = [\n{entries}]\n")).concat()
    }

    fn lint<'p>(
        &self,
        tool: &Path,
        package: &Package<'p>,
        lints: &[String],
        configuration: &str,
    ) -> Result<Vec<Finding<'p>>, Error> {
        let mut failure = None;
        for &edition in &package.editions {
            let run = self.check(tool, package, edition, lints, configuration)?;
            if run.ending == Ending::Exited(0) {
                let own = |message: &Message| package.own.iter().find_map(|file| file.finding(message, ""));
                return Ok(messages(&run.printed.text()).iter().filter_map(own).collect());
            }
            failure.get_or_insert(run);
        }
        // Code that cannot be checked does not pass, unless the machine is to blame.
        tools::check_machine(self.limits, self.cache)?;
        let control = self.check(tool, &Package::of_text(""), 2021, lints, configuration)?;
        if control.ending != Ending::Exited(0) {
            return Err(tools::cannot_work(&plain_text(&control.printed.text())));
        }
        let cause = failure.and_then(|run| tools::limit_passed(&run, self.limits));
        let cause = cause.map(|limit| format!(" within the {limit}")).unwrap_or_default();
        let message = format!("the code cannot be checked against the problem's rules{cause}");
        let unchecked = |file: &File<'p>| Finding::new(file.source, Diagnostic::new(&message, None, "simplify it"));
        Ok(package.own.first().map(unchecked).into_iter().collect())
    }

    fn check(
        &self,
        tool: &Path,
        package: &Package,
        edition: u16,
        lints: &[String],
        configuration: &str,
    ) -> Result<Run, Error> {
        let scratch = self.cache.scratch()?;
        // The student's own settings, with or without a dot, do not count.
        let files = package
            .files
            .iter()
            .map(|(name, text)| (name.as_str(), text.as_str()))
            .filter(|(name, _)| !name.ends_with(CLIPPY_FILE));
        tools::write_files(scratch.path(), files.chain([(CLIPPY_FILE, configuration)]), self.cache)?;
        let mut command = tools::command(tool, scratch.path());
        command.envs(package.environment.iter().cloned());
        command.env("CLIPPY_CONF_DIR", scratch.path()).arg("--sysroot").arg(&self.toolchain.sysroot);
        command.args(["--emit=metadata", "--error-format=json"]);
        // With no lints to look for, what is wanted is clippy's word on its configuration.
        command.arg(if lints.is_empty() { "--cap-lints=warn" } else { "--cap-lints=allow" });
        command.args(lints.iter().map(|lint| format!("--force-warn={lint}")));
        command.arg(format!("--edition={edition}")).args(&package.flags).arg(package.root);
        self.run(command, None, scratch.path(), &package.readable)
    }

    fn run(&self, command: Command, stdin: Option<OpenFile>, folder: &Path, more: &[PathBuf]) -> Result<Run, Error> {
        let readable = [&self.toolchain.readable, more, &[command.get_program().into()]].concat();
        let access = Access { isolation: self.isolation, readable: &readable, writable: folder, may_spawn: false };
        Ok(sandbox::run_tool(command, stdin, &access, tools::build_budget(self.limits), self.cancel)?)
    }

    /// A misspelt path would forbid nothing, and clippy says so of only some.
    fn unknown_path(&self) -> Result<Option<String>, Error> {
        let paths: Vec<_> = self.rules.paths().collect();
        let key = Key::new("forbidden paths").with(self.toolchain.identity()).with(paths.join(" "));
        if paths.is_empty() {
            return Ok(None);
        }
        if let Some(known) = self.cache.get_json(key) {
            return Ok(known);
        }
        let clippy = self.component("clippy-driver", "clippy")?;
        let run = self.check(&clippy, &Package::of_text(""), 2021, &[], &self.configuration(false))?;
        if run.ending != Ending::Exited(0) {
            return Err(tools::cannot_work(&plain_text(&run.printed.text())));
        }
        let mut complaints = vec![0; paths.len()];
        for line in messages(&run.printed.text()).iter().filter_map(Message::line) {
            // A list takes one line for each path, and two more.
            if let Some(count) = complaints.get_mut((line + paths.len()) % (paths.len() + 2)) {
                *count += 1;
            }
        }
        let probes: String = paths.iter().enumerate().map(|(index, path)| probe(index, path)).collect();
        let run = self.check(&self.toolchain.rustc, &Package::of_text(&probes), 2021, &[], "")?;
        let errors = messages(&run.printed.text());
        let missing = errors.iter().filter(|error| error.has_code(NO_SUCH_METHOD)).find_map(Message::line);
        let unknown = complaints.iter().position(|count| *count >= LISTS.len()).or(missing.map(|line| line - 1));
        let unknown = unknown.map(|index| paths[index].to_owned());
        self.cache.put_json(key, &unknown)?;
        Ok(unknown)
    }
}

impl<'a> Package<'a> {
    fn of_text(text: &str) -> Self {
        let (own, readable, editions, environment) = Default::default();
        let flags = vec!["--crate-type=lib".into()];
        Self {
            files: vec![("probe.rs".into(), text.into())],
            own,
            root: "probe.rs",
            flags,
            readable,
            editions,
            environment,
            excused: &[],
        }
    }
}

/// A lint in the problem's own words, and with no fix.
fn as_breach(Finding { source, diagnostic, .. }: Finding) -> Finding {
    let item = match diagnostic.code.as_deref() {
        None => return Finding::new(source, diagnostic),
        Some("unsafe_code") => UNSAFE,
        Some(_) => diagnostic.message.split('`').nth(1).unwrap_or_default(),
    };
    let span = diagnostic.labels.first().map(|(span, _)| span.clone());
    let diagnostic = Diagnostic::new(format!("this problem forbids `{item}`"), span, "solve it without that");
    Finding { is_breach: true, ..Finding::new(source, diagnostic) }
}

/// One line that names a method of a primitive type, or an empty one.
fn probe(index: usize, path: &str) -> String {
    let method = CodeRules::primitive_of(path).map(|(ty, method)| format!("<{ty}>::{method};"));
    format!("fn probe_{index}() {{ {} }}\n", method.unwrap_or_default())
}

/// `#[cfg(not(clippy))]` would show clippy other code than rustc builds.
fn hidden_from_clippy<'p>(package: &Package<'p>) -> Vec<Finding<'p>> {
    let mut findings = Vec::new();
    if !package.own.iter().any(|file| file.source.text.contains("cfg")) {
        return findings;
    }
    for File { source, .. } in &package.own {
        let tokens = lex(&source.text).unwrap_or_default();
        // A macro could take a lint's name apart.
        let mut macros_end = 0;
        for (index, token) in tokens.iter().enumerate() {
            let before = |back: usize| tokens.get(index.wrapping_sub(back)).map_or("", |token| token.text);
            if before(1) == "!" && before(2) != "#" || before(3) == "macro_rules" {
                macros_end = macros_end.max(inside(&tokens, index).end);
            }
            let names_a_lint = index >= macros_end && tokens.get(index + 1).is_some_and(|next| next.text == ":");
            if token.text.trim_start_matches("r#") == "clippy" && !names_a_lint {
                let message = "this problem's rules are checked by clippy, so code cannot depend on `clippy`";
                findings.push(Finding::new(source, Diagnostic::new(message, Some(token.span.clone()), "remove it")));
            }
        }
    }
    findings
}

/// From `rustfmt --check`, which prints `Diff in <stdin>:LINE:`, then unchanged lines, then the changes.
fn changed_lines(printed: &str) -> Vec<usize> {
    let first_change = |hunk: &str| {
        let (line, rest) = hunk.split_once('\n')?;
        let unchanged = rest.lines().take_while(|line| !line.starts_with(['-', '+'])).count();
        let line: usize = line.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().ok()?;
        Some(line + unchanged)
    };
    printed.split("Diff in <stdin>").skip(1).filter_map(first_change).collect()
}
