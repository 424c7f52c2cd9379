//! Has Cargo build a project's dependencies, once, and learns how it would call rustc for the project's own crates.
//!
//! The manifest, the dependencies and the build script are the instructor's, and trusted, so this is not confined.

use std::env;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::disk::cache::{Cache, Key};
use crate::language::installation::on_path;
use crate::language::rust::toolchain::Toolchain;
use crate::language::{Error, tools};
use crate::model::limits::MIB;
use crate::model::project::{CARGO_LOCK, CARGO_MANIFEST, Project};
use crate::sandbox::{self, Access, Budget, Cancel, Ending, Isolation};

/// The crate's folder, wherever a build or a test has it.
pub const HERE: &str = "/proc/self/cwd";
const BUDGET: Budget = Budget {
    time: Duration::from_secs(3600),
    overtime: Duration::ZERO,
    memory_bytes: 16 * 1024 * MIB,
    output_bytes: 64 * MIB,
    reply_bytes: 4 * 1024 * MIB,
};
/// Stands in for rustc on the project's own crates: it writes the call down, and builds nothing.
const RECORDER: &str = r#"#!/bin/sh
case "$CARGO_CRATE_NAME" in "" | build_script_*) exec "$@" ;; esac
shift
printf '%s\0' "$@" >"$GAUNTLET_CALLS/$$.arguments" && env -0 >"$GAUNTLET_CALLS/$$.environment"
"#;
/// The user's settings that say where crates come from. The others would change what is built.
const KEPT_SETTINGS: [&str; 5] = ["CARGO_HOME", "CARGO_NET_", "CARGO_HTTP_", "CARGO_REGISTR", "CARGO_SOURCE_"];
/// What Cargo and the shell add for their own use.
const NOT_FOR_CRATES: [&str; 6] = ["CARGO_MAKEFLAGS", "LD_LIBRARY_PATH", "GAUNTLET_CALLS", "PWD", "SHLVL", "_"];

#[derive(Debug, Serialize, Deserialize)]
pub struct Recipe {
    /// A library comes after those that it uses.
    pub targets: Vec<Target>,
    /// Where the dependencies are built.
    pub readable: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Library,
    Program,
    Tests,
}

/// One call of rustc.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Target {
    pub name: String,
    pub root: String,
    pub role: Role,
    pub edition: u16,
    pub flags: Vec<String>,
    /// The name and the file of each crate that it uses.
    pub externs: Vec<(String, PathBuf)>,
    pub environment: Vec<(String, String)>,
    /// What Cargo ends the names of its files with.
    pub suffix: String,
    pub is_macro: bool,
}

impl Target {
    pub fn library_file(&self) -> String {
        format!("lib{}{}.{}", self.name, self.suffix, if self.is_macro { "so" } else { "rlib" })
    }

    fn variable(&self, name: &str) -> Option<&str> {
        self.environment.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    /// It is a library or a program, or their own tests. Cargo gives only other tests a folder for files.
    pub fn is_in_source(&self) -> bool {
        self.variable("CARGO_TARGET_TMPDIR").is_none()
    }

    /// With its slash, for a member of a workspace. Else it is empty.
    pub fn package_folder(&self) -> String {
        let folder =
            self.variable("CARGO_MANIFEST_DIR").and_then(|folder| folder.strip_prefix(HERE)?.strip_prefix('/'));
        folder.map(|folder| format!("{folder}/")).unwrap_or_default()
    }

    /// What the names of its tests begin with: its member of the workspace, and itself unless it is the main crate.
    pub fn prefix(&self) -> String {
        let folder = self.package_folder();
        let is_main = ["src/lib.rs", "src/main.rs"].iter().any(|main| self.root == format!("{folder}{main}"));
        folder.replace('/', "::") + &if is_main { String::new() } else { format!("{}::", self.name) }
    }

    /// The flag that builds it as a library. A program then needs no `main`.
    pub fn as_library(&self) -> &'static str {
        if self.is_macro { "--crate-type=proc-macro" } else { "--crate-type=rlib" }
    }

    /// Whether an entry of `externs` is this library.
    pub fn makes(&self, file: &Path) -> bool {
        self.role == Role::Library && file.file_stem() == Path::new(&self.library_file()).file_stem()
    }

    /// `None` for tests with a harness of their own, and for examples.
    fn of_call(arguments: &[&str], environment: Vec<(String, String)>) -> Option<Self> {
        let (name, root, flags, externs, suffix) = Default::default();
        let (role, edition, is_macro) = (Role::Program, 2015, false);
        let mut target = Self { name, root, role, edition, flags, externs, environment, suffix, is_macro };
        let mut words = arguments.iter().copied();
        while let Some(word) = words.next() {
            let (flag, value) = match word {
                "-C" | "-L" | "-l" => (word, words.next()?),
                "--test" => (word, ""),
                _ if word.starts_with("--") => word.split_once('=').or_else(|| Some((word, words.next()?)))?,
                _ if word.starts_with('-') => (word, ""),
                _ => ("", word),
            };
            match (flag, value.split_once('=').unwrap_or((value, ""))) {
                ("", _) => target.root = value.into(),
                ("--crate-name", _) => target.name = value.into(),
                ("--edition", _) => target.edition = value.parse().ok()?,
                ("--test", _) => target.role = Role::Tests,
                ("--crate-type", ("bin", _)) => {}
                ("--crate-type", (kind, _)) => (target.role, target.is_macro) = (Role::Library, kind == "proc-macro"),
                ("--extern", (name, file)) if !file.is_empty() => target.externs.push((name.into(), file.into())),
                ("-C", ("extra-filename", suffix)) => target.suffix = suffix.into(),
                ("-C", ("opt-level" | "debug-assertions" | "overflow-checks" | "metadata", _)) | ("-L" | "-l", _) => {
                    target.flags.push(format!("{flag}{value}"));
                }
                ("--cfg", ("test", _)) => return None,
                ("--cfg" | "--extern", _) => target.flags.push(format!("{flag}={value}")),
                _ => {}
            }
        }
        (!target.root.starts_with("examples/")).then_some(target)
    }
}

impl Recipe {
    pub fn of(project: &Project, toolchain: &Toolchain, cache: &Cache, cancel: &Cancel) -> Result<Self, Error> {
        let files = || project.open.iter().chain(&project.hidden);
        let has_script = files()
            .any(|(name, file)| name.ends_with("build.rs") || name == CARGO_MANIFEST && file.text.contains("\nbuild"));
        // Only these decide what Cargo builds, so a change to a test costs no new build of the dependencies.
        let deciding = files().filter(|(name, _)| has_script || name.ends_with(CARGO_MANIFEST) || *name == CARGO_LOCK);
        let home = Key::new("cargo").with(toolchain.identity()).with(RECORDER).with(project.features.join(","));
        let home = deciding.fold(home, |key, (name, file)| key.with(name).with(&file.text));
        let key = files().fold(home.with("recipe"), |key, (name, _)| key.with(name));

        let folder = cache.path(home).with_extension("cargo");
        let claim = || -> io::Result<File> {
            fs::create_dir_all(&folder)?;
            let lock = File::open(&folder)?;
            // The new time keeps the cache's sweep away. Not every file system has locks.
            let _ = (lock.set_modified(SystemTime::now()), lock.lock());
            Ok(lock)
        };
        let _lock = claim().map_err(|error| cache.error(error))?;
        if let Some(known) = cache.get_json::<Self>(key).filter(Self::is_whole) {
            return Ok(known);
        }
        let recipe = Self::learn(project, &folder, toolchain, cache, cancel)?;
        cache.put_json(key, &recipe)?;
        Ok(recipe)
    }

    pub fn libraries(&self) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(|target| target.role == Role::Library)
    }

    fn is_own(&self, file: &Path) -> bool {
        self.targets.iter().any(|target| target.makes(file))
    }

    fn is_whole(&self) -> bool {
        let used = self.targets.iter().flat_map(|target| &target.externs).map(|(_, file)| file);
        used.filter(|file| !self.is_own(file)).chain(&self.readable).all(|file| file.exists())
    }

    fn learn(
        project: &Project,
        folder: &Path,
        toolchain: &Toolchain,
        cache: &Cache,
        cancel: &Cancel,
    ) -> Result<Self, Error> {
        let (copy, recorder, calls) = (folder.join("project"), folder.join("recorder"), cache.scratch()?);
        let _ = fs::remove_dir_all(&copy); // There may be none yet.
        let files = project.open.iter().chain(&project.hidden).map(|(name, file)| {
            // A workspace of its own is not taken for part of one that the cache happens to lie in.
            let is_alone = name == CARGO_MANIFEST && !file.text.contains("[workspace");
            (name.as_str(), format!("{}{}", file.text, if is_alone { "\n[workspace]\n" } else { "" }))
        });
        tools::write_files(&copy, files, cache)?;
        tools::write_files(folder, [("recorder", RECORDER)].into_iter(), cache)?;
        fs::set_permissions(&recorder, Permissions::from_mode(0o700)).map_err(|error| cache.error(error))?;

        let mut cargo = cargo(toolchain)?;
        cargo.current_dir(&copy).env("RUSTC_WORKSPACE_WRAPPER", &recorder).env("GAUNTLET_CALLS", calls.path());
        cargo.args(["test", "--no-run", "--quiet", "--color=never", "--features", &project.features.join(",")]);
        cargo
            .args(project.open.contains_key(CARGO_LOCK).then_some("--locked"))
            .arg("--target-dir")
            .arg(folder.join("target"));
        let set: Vec<_> = cargo.get_envs().map(|(name, _)| name.to_string_lossy().into_owned()).collect();
        let access = Access { isolation: Isolation::LimitsOnly, readable: &[], writable: folder, may_spawn: true };
        let run = sandbox::run_tool(cargo, None, &access, BUDGET, cancel)?;
        if run.ending != Ending::Exited(0) {
            let manifest = project.open.get(CARGO_MANIFEST).map_or("", |manifest| &manifest.path);
            let said = run.printed.text().replace(&format!("{}/", copy.display()), "");
            let advice = "Check that `cargo test` works there. Fetching its dependencies takes a network, once";
            return Err(Error::Project(format!("Cargo cannot prepare {manifest}:\n{:.2000}\n{advice}", said.trim())));
        }

        let variable = |entry: &str| {
            let (name, value) = entry
                .split_once('=')
                .filter(|(name, _)| !set.iter().any(|own| own == name) && !NOT_FOR_CRATES.contains(name))?;
            let value =
                if name == "CARGO_TARGET_TMPDIR" { HERE.into() } else { value.replace(&*copy.to_string_lossy(), HERE) };
            Some((name.to_owned(), value))
        };
        let mut targets = Vec::new();
        for entry in fs::read_dir(calls.path()).map_err(|error| cache.error(error))?.flatten() {
            let path = entry.path();
            if path.extension().is_some_and(|end| end == "arguments") {
                let read = |path| fs::read_to_string(path).map_err(|error| cache.error(error));
                let environment =
                    read(path.with_extension("environment"))?.split_terminator('\0').filter_map(variable).collect();
                targets.extend(Target::of_call(&Vec::from_iter(read(path)?.split_terminator('\0')), environment));
            }
        }
        let readable = ["deps", "build"].map(|part| folder.join("target/debug").join(part)).into();
        Ok(Self { targets: in_building_order(targets), readable })
    }
}

fn cargo(toolchain: &Toolchain) -> Result<Command, Error> {
    let own = Some(toolchain.sysroot.join("bin/cargo")).filter(|cargo| cargo.is_file());
    let missing = || Error::Toolchain("this problem needs `cargo`, which is missing. Install it with rustup".into());
    let mut cargo = Command::new(own.or_else(|| on_path("cargo")).ok_or_else(missing)?);
    let is_kept = |name: &str| {
        KEPT_SETTINGS.iter().any(|start| name.starts_with(start)) || !name.starts_with("CARGO") && name != "OUT_DIR"
    };
    cargo.env_clear().envs(env::vars_os().filter(|(name, _)| is_kept(&name.to_string_lossy())));
    cargo.env("RUSTC", &toolchain.rustc).envs([
        ("RUSTC_WRAPPER", ""),
        ("CARGO_ENCODED_RUSTFLAGS", ""),
        ("CARGO_INCREMENTAL", "0"),
        ("CARGO_PROFILE_TEST_DEBUG", "false"),
    ]);
    Ok(cargo)
}

fn in_building_order(mut waiting: Vec<Target>) -> Vec<Target> {
    waiting.sort_by(|one, other| one.root.cmp(&other.root));
    let mut ordered = Vec::new();
    let is_ready = |target: &Target, waiting: &[Target]| {
        !target.externs.iter().any(|(_, file)| waiting.iter().any(|other| other.makes(file)))
    };
    while let Some(next) = waiting.iter().position(|target| is_ready(target, &waiting)) {
        ordered.push(waiting.remove(next));
    }
    ordered
}
