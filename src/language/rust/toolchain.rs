//! Finds the user's compiler and linker, and the files that they need to read.

use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::disk::cache::{Cache, Key};
use crate::disk::env_path;
use crate::language::installation::{self, on_path};
use crate::language::{Error, tools};
use crate::parallel;

/// GNU ld alone links in a fraction of the time that it takes through the C compiler. A plain `ld` may be mold, or a
/// script, which would need more than the sandbox gives a Rust build.
const LINKER: &str = if cfg!(target_os = "linux") { "ld.bfd" } else { "cc" };
/// Rust 1.85 brought the edition that the launcher and the runtime are written in.
const OLDEST_MINOR_VERSION: u32 = 85;

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    /// The compiler itself, not rustup's proxy for it.
    pub rustc: PathBuf,
    pub linker: PathBuf,
    pub linker_flavor: Vec<String>,
    pub version: String,
    pub sysroot: PathBuf,
    pub library_folder: PathBuf,
    pub builtins: PathBuf,
    pub readable: Vec<PathBuf>,
    stamp: String,
}

impl Toolchain {
    /// Asking rustup takes longer than a cached verdict may, so the answer is kept until a file that it rests on changes.
    pub fn find(cache: &Cache) -> Result<Self, Error> {
        let proxy = on_path("rustc")
            .ok_or_else(|| missing("`rustc` is not on the PATH. Install Rust from https://rustup.rs"))?;
        let linker = on_path(LINKER).unwrap_or_default();
        let rustup_home =
            env_path("RUSTUP_HOME").or_else(|| Some(env::home_dir()?.join(".rustup"))).unwrap_or_default();
        let key =
            Key::new("toolchain").with_file(&proxy).with_file(&linker).with_file(&rustup_home.join("settings.toml"));
        let key = key.with(env::var_os("RUSTUP_TOOLCHAIN").unwrap_or_default().as_encoded_bytes());
        if let Some(known) = cache.get_json::<Self>(key).filter(|known| known.stamp == known.current_stamp()) {
            return Ok(known);
        }
        let found = Self::probe(&proxy, linker).map_err(|error| tools::real_cause(error, cache))?;
        cache.put_json(key, &found)?;
        Ok(found)
    }

    /// Changes whenever the toolchain does.
    pub fn identity(&self) -> Key {
        Key::new("toolchain identity").with(&self.version).with(&self.stamp)
    }

    fn current_stamp(&self) -> String {
        Key::new("stamp").with_file(&self.rustc).with_file(&self.linker).with_file(&self.builtins).hex()
    }

    fn probe(proxy: &Path, linker: PathBuf) -> Result<Self, Error> {
        let ask_folders = || ask(proxy, &["--print", "sysroot", "--print", "target-libdir"]);
        let (version, printed) = parallel::both(2, || ask(proxy, &["--version"]), ask_folders);
        let version = version?.trim().to_owned();
        let minor = version.strip_prefix("rustc 1.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
        if minor.is_some_and(|minor| minor < OLDEST_MINOR_VERSION) {
            return Err(missing(&format!(
                "{} is too old: it is {version}, and 1.{OLDEST_MINOR_VERSION} or later is needed. Run `rustup update`",
                proxy.display()
            )));
        }
        let printed = printed?;
        let mut lines = printed.lines().map(PathBuf::from);
        let (sysroot, library_folder) = (lines.next().unwrap_or_default(), lines.next().unwrap_or_default());
        let rustc = Some(sysroot.join("bin/rustc")).filter(|rustc| rustc.is_file()).unwrap_or_else(|| proxy.to_owned());
        let libraries: Vec<_> =
            fs::read_dir(&library_folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        let library = |prefix: &str, extension: &str| {
            let is_named =
                |path: &&PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix));
            let found =
                libraries.iter().filter(is_named).find(|path| path.extension().is_some_and(|end| end == extension));
            found.cloned().ok_or_else(|| {
                Error::Toolchain(format!(
                    "the toolchain in {} has no {prefix}*.{extension}. Reinstall it",
                    sysroot.display()
                ))
            })
        };
        let builtins = library("libcompiler_builtins-", "rlib")?;
        let standard = library("libstd-", env::consts::DLL_EXTENSION)?;
        let (linker, linker_flavor) = choose_linker(linker, &library_folder)?;
        let mut readable =
            vec![rustc.clone(), linker.clone(), library_folder.clone(), standard, "/etc/ld.so.cache".into()];
        readable.extend([&rustc, &linker].into_iter().flat_map(|program| shared_libraries(program)));
        let stamp = String::new();
        let mut found =
            Self { rustc, linker, linker_flavor, version, sysroot, library_folder, builtins, readable, stamp };
        found.stamp = found.current_stamp();
        Ok(found)
    }
}

fn missing(what: &str) -> Error {
    Error::Toolchain(format!("{what}, then run `gauntlet doctor`"))
}

/// The linker, and the arguments that it needs first.
fn choose_linker(usual: PathBuf, library_folder: &Path) -> Result<(PathBuf, Vec<String>), Error> {
    let mut start = [0; 2];
    if File::open(&usual).and_then(|mut file| file.read_exact(&mut start)).is_ok() && &start != b"#!" {
        return Ok((usual, Vec::new()));
    }
    let bundled = library_folder.with_file_name("bin").join("rust-lld");
    if cfg!(target_os = "linux") && bundled.is_file() {
        return Ok((bundled, vec!["-flavor".into(), "gnu".into()]));
    }
    let any = on_path("ld").ok_or_else(|| missing("`ld` is not on the PATH. Install your system's C build tools"))?;
    Ok((any, Vec::new()))
}

fn ask(rustc: &Path, arguments: &[&str]) -> Result<String, Error> {
    let broken =
        |failure| format!("{} does not work: {failure}. Repair it with `rustup default stable`", rustc.display());
    installation::ask(rustc, arguments).map_err(broken).map_err(Error::Toolchain)
}

/// What the dynamic loader says that a program needs: exact files, so that no other system file is readable.
fn shared_libraries(program: &Path) -> Vec<PathBuf> {
    let traced = Command::new(program).arg("--version").env_clear().env("LD_TRACE_LOADED_OBJECTS", "1").output();
    let listing = traced.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
    listing.lines().filter_map(|line| Some(line.get(line.find('/')?..line.rfind(" (")?)?.into())).collect()
}
