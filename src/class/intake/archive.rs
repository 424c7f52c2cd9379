//! Walks the entries of a zip or a tar archive, within limits.

use std::io::{self, BufReader, Read, Seek};

use super::files::{Content, Listing};
use crate::model::limits::MIB;
use crate::model::names;
use crate::submission::{LINK, MAX_DEPTH};

/// How much an archive may hold, and how much of that has been used.
#[derive(Clone, Copy)]
pub struct Allowance {
    limits: [u64; 3],
    used: [u64; 3],
}

const ENTRIES: usize = 0;
const BYTES: usize = 1;
const TEXT: usize = 2;

impl Allowance {
    pub const CLASS: Self = Self { limits: [500_000, 8192 * MIB, 128 * MIB], used: [0; 3] };
    pub const STUDENT: Self = Self { limits: [20_000, 256 * MIB, 4 * MIB], used: [0; 3] };

    fn count(&mut self, kind: usize, amount: u64) -> Result<(), String> {
        self.used[kind] = self.used[kind].saturating_add(amount);
        let limit = self.limits[kind];
        match kind {
            _ if self.used[kind] <= limit => Ok(()),
            ENTRIES => Err(format!(
                "it has more than the limit of {} entries; leave out build folders",
                names::grouped(limit.into())
            )),
            BYTES => Err(format!("it unpacks to more than the limit of {} MiB; leave out build folders", limit / MIB)),
            _ => Err(format!("it holds more than the limit of {} MiB of source; split it", limit / MIB)),
        }
    }

    pub fn count_entry(&mut self) -> Result<(), String> {
        self.count(ENTRIES, 1)
    }

    pub fn count_bytes(&mut self, bytes: u64) -> Result<(), String> {
        self.count(BYTES, bytes)
    }

    pub fn count_text(&mut self, bytes: usize) -> Result<(), String> {
        self.count(TEXT, bytes as u64)
    }

    pub fn text_used(&self) -> usize {
        self.used[TEXT] as usize
    }
}

struct Unpacker<'a> {
    prefix: &'a [String],
    nesting: usize,
    allowance: &'a mut Allowance,
    listing: &'a mut Listing,
}

/// The kind of archive is told by its first bytes, not by its name.
pub fn read(
    mut archive: impl Read + Seek,
    prefix: &[String],
    nesting: usize,
    allowance: &mut Allowance,
    listing: &mut Listing,
) -> Result<(), String> {
    let mut start = Vec::new();
    archive.by_ref().take(512).read_to_end(&mut start).and_then(|_| archive.rewind()).map_err(damaged)?;
    let (archive, mut unpacker) = (BufReader::new(archive), Unpacker { prefix, nesting, allowance, listing });
    match start.as_slice() {
        [b'P', b'K', ..] => unpacker.zip(archive),
        [0x1f, 0x8b, ..] => unpacker.tar(flate2::bufread::MultiGzDecoder::new(archive)),
        _ if start.get(257..262) == Some(b"ustar") => unpacker.tar(archive),
        _ => {
            Err("it is not a folder, a source file, a zip or a tar.gz. If a download was cut short, fetch it again"
                .into())
        }
    }
}

fn damaged(error: impl std::fmt::Display) -> String {
    format!("the archive is damaged or incomplete ({:.200}); fetch it again", error.to_string())
}

impl Unpacker<'_> {
    fn zip(&mut self, archive: impl Read + Seek) -> Result<(), String> {
        let mut archive = zip::ZipArchive::new(archive).map_err(damaged)?;
        // When a download is cut, the last index left in it is that of some student's own zip.
        if archive.offset() != 0 {
            return Err(damaged("its index is missing"));
        }
        self.allowance.count(ENTRIES, archive.len() as u64)?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index).map_err(damaged)?;
            // macOS writes UTF-8 names without saying so.
            let name = str::from_utf8(entry.name_raw())
                .map(Into::into)
                .or_else(|_| entry.name())
                .map_err(damaged)?
                .into_owned();
            let (is_folder, is_link, is_encrypted, size) =
                (entry.is_dir(), entry.is_symlink(), entry.encrypted(), entry.size());
            drop(entry);
            let Some(parts) = (!is_folder).then(|| self.place(&name)).flatten() else { continue };
            match archive.by_index(index) {
                _ if is_link => self.listing.put(parts, Content::Refused(LINK.into())),
                _ if is_encrypted => self
                    .listing
                    .put(parts, Content::Refused("it is locked with a password; ask for it without one".into())),
                Err(error) => self.listing.put(
                    parts,
                    Content::Refused(format!("it cannot be unpacked ({error}); zip it again in the usual way")),
                ),
                Ok(entry) => {
                    let mut entry = entry.take(u64::MAX);
                    self.listing.add(parts, size, &mut entry, self.nesting, self.allowance)?;
                    self.allowance.count_bytes(u64::MAX - entry.limit())?;
                }
            }
        }
        Ok(())
    }

    fn tar(&mut self, stream: impl Read) -> Result<(), String> {
        // Bounds what the tar reader itself takes in, such as an endless long name.
        let room = self.allowance.limits[BYTES].saturating_sub(self.allowance.used[BYTES]);
        let mut archive = tar::Archive::new(stream.take(room + MIB));
        for entry in archive.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            let (kind, size) = (entry.header().entry_type(), entry.size());
            self.allowance.count_entry().and_then(|()| self.allowance.count_bytes(size.saturating_add(1024)))?;
            let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
            let Some(parts) = (!kind.is_dir() && !kind.is_pax_global_extensions()).then(|| self.place(&name)).flatten()
            else {
                continue;
            };
            match kind.is_file() {
                true => self.listing.add(parts, size, &mut entry, self.nesting, self.allowance)?,
                false => self.listing.put(parts, Content::Refused(LINK.into())),
            }
        }
        // Reading to the end checks the checksum, without which a cut download would lose students silently.
        match io::copy(&mut archive.into_inner(), &mut io::sink()).map_err(damaged)? {
            0 => Err(damaged("its end mark is missing")),
            _ => Ok(()),
        }
    }

    /// An entry's path, unless it is litter or points outside the archive.
    fn place(&mut self, name: &str) -> Option<Vec<String>> {
        let own = name.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".").map(str::to_owned);
        let parts: Vec<_> = self.prefix.iter().cloned().chain(own.take(MAX_DEPTH + 1)).collect();
        let reason = if name.starts_with(['/', '\\']) || parts.iter().any(|part| part == "..") {
            "its path leads outside the archive".into()
        } else if parts.len() == self.prefix.len() || name.ends_with('\\') || self.listing.is_litter(&parts) {
            return None;
        } else if parts.len() > MAX_DEPTH || name.len() > 4096 {
            format!("its path is longer than the limit of {MAX_DEPTH} folders or 4,096 bytes")
        } else {
            return Some(parts);
        };
        self.listing.refused.push((parts.into_iter().map(|part| part.chars().take(255).collect()).collect(), reason));
        None
    }
}
