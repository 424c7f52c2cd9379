//! Unpacks a .zip or .kpp.
//!
//! Nothing is written outside the folder: no name may climb out of it, and links are made only after every file and
//! folder, so no write passes through one. Where links lead is checked when the package is listed.

use std::fs::{self, File};
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use super::allowance::{Allowance, check_depth, is_ignored};
use super::error::{Error, cannot_write, refusal};

const MAX_LINK_BYTES: u64 = 4096;

pub fn unpack(archive: &Path, folder: &Path) -> Result<(), Error> {
    let unreadable = |cause: &dyn std::fmt::Display| {
        let next_step = "If a download was cut short, fetch it again";
        Error::Refused(format!("it is not a folder or a readable zip ({cause}). {next_step}"))
    };
    // Checked before opening, because opening a named pipe would block.
    if !archive.is_file() {
        return Err(unreadable(&"not a regular file"));
    }
    let file = BufReader::new(File::open(archive).map_err(|error| unreadable(&error))?);
    let mut archive = zip::ZipArchive::new(file).map_err(|error| unreadable(&error))?;
    fs::create_dir_all(folder).map_err(|error| cannot_write(folder, &error))?;
    let (mut allowance, mut links) = (Allowance::default(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index(index).map_err(|error| unreadable(&error))?;
        let name = String::from_utf8_lossy(entry.name_raw()).into_owned();
        // Some tools on Windows write its own separator.
        let name = if name.contains('/') { name } else { name.replace('\\', "/") };
        let (size, is_link) = (entry.size(), entry.is_symlink());
        allowance.count(&name, size)?;
        let parts = parts(&name)?;
        if name.ends_with('/') || parts.is_empty() || parts.iter().any(|part| is_ignored(part.as_ref())) {
            continue;
        }
        let path = folder.join(parts.join("/"));
        let failed = |error| failure(&name, &path, &error);
        path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failed)?;
        if is_link {
            let target = io::read_to_string(entry.take(MAX_LINK_BYTES)).map_err(failed)?;
            links.push((name, path, target));
            continue;
        }
        // One byte more than was declared reaches the checksum, and shows up a false size.
        let copied = File::create_new(&path).and_then(|mut file| io::copy(&mut entry.take(size + 1), &mut file));
        if copied.map_err(failed)? != size {
            return Err(failure(&name, &path, &io::Error::other("its size is not the declared one")));
        }
    }
    links.iter().try_for_each(|(name, path, target)| {
        std::os::unix::fs::symlink(target, path).map_err(|error| failure(name, path, &error))
    })
}

fn parts(name: &str) -> Result<Vec<&str>, Error> {
    let parts: Vec<_> = name.split('/').filter(|part| !part.is_empty() && *part != ".").collect();
    if name.starts_with('/') || parts.contains(&"..") {
        return Err(refusal(name, "its path leads outside the archive", "Zip the package's folder again"));
    }
    check_depth(name, parts.len())?;
    Ok(parts)
}

fn failure(name: &str, path: &Path, error: &io::Error) -> Error {
    match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => cannot_write(path, error),
        ErrorKind::AlreadyExists | ErrorKind::NotADirectory => {
            refusal(name, "another entry has the same path", "Zip the package's folder again")
        }
        _ => refusal(name, format!("it cannot be unpacked ({error})"), "Fetch or zip the package again"),
    }
}
