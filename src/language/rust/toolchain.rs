//! Finds the user's compiler and linker, and the files that they need to read.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::{Deserialize, Serialize};

use crate::disk::cache::{Cache, Key};
use crate::disk::env_path;
use crate::language::Error;
use crate::language::installation::{self, on_path};

/// GNU ld alone links in a fraction of the time that it takes through the C compiler.
const LINKER: &str = if cfg!(target_os = "linux") { "ld" } else { "cc" };

#[derive(Debug, Serialize, Deserialize)]
pub struct Toolchain {
    /// The compiler itself, not rustup's proxy for it.
    pub rustc: PathBuf,
    pub linker: PathBuf,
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
        let missing = |what: &str| Error::Toolchain(format!("{what}, then run `gauntlet doctor`"));
        let proxy = on_path("rustc")
            .ok_or_else(|| missing("`rustc` is not on the PATH. Install Rust from https://rustup.rs"))?;
        let linker = on_path(LINKER)
            .ok_or_else(|| missing(&format!("`{LINKER}` is not on the PATH. Install your system's C build tools")))?;
        let rustup_home =
            env_path("RUSTUP_HOME").or_else(|| Some(env::home_dir()?.join(".rustup"))).unwrap_or_default();
        let key =
            Key::new("toolchain").with_file(&proxy).with_file(&linker).with_file(&rustup_home.join("settings.toml"));
        let key = key.with(env::var_os("RUSTUP_TOOLCHAIN").unwrap_or_default().as_encoded_bytes());
        if let Some(known) = cache.get_json::<Self>(key).filter(|known| known.stamp == known.current_stamp()) {
            return Ok(known);
        }
        let found = Self::probe(&proxy, linker)?;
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
        let printed = ask(proxy, &["--print", "sysroot", "--print", "target-libdir"])?;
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
        let mut readable =
            vec![rustc.clone(), linker.clone(), library_folder.clone(), standard, "/etc/ld.so.cache".into()];
        readable.extend([&rustc, &linker].into_iter().flat_map(|program| shared_libraries(program)));
        let version = ask(proxy, &["--version"])?.trim().to_owned();
        let mut found =
            Self { rustc, linker, version, sysroot, library_folder, builtins, readable, stamp: String::new() };
        found.stamp = found.current_stamp();
        Ok(found)
    }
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
