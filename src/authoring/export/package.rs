//! A package's files, gathered first and then written all together.

use std::collections::BTreeMap;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;

use crate::authoring::Error;
use crate::model::stream::Stream;
use crate::problem::Files;

pub enum Content {
    Bytes(Vec<u8>),
    Script(String),
    Data(Stream),
    /// To another file of the package, by its path from the root.
    Link(String),
}

#[derive(Default)]
pub struct Package {
    files: BTreeMap<String, Content>,
    pub left_out: Vec<String>,
}

impl Package {
    pub fn add(&mut self, path: impl Into<String>, content: Content) {
        self.files.insert(path.into(), content);
    }

    pub fn add_text(&mut self, path: impl Into<String>, text: &str) {
        self.add(path, Content::Bytes(text.into()));
    }

    /// A JSON value is also a YAML value, so nothing needs quoting by hand.
    pub fn add_yaml(&mut self, path: impl Into<String>, settings: &[(&str, serde_json::Value)]) {
        let given = settings.iter().filter(|(_, value)| !value.is_null());
        self.add_text(path, &given.map(|(key, value)| format!("{key}: {value}\n")).collect::<String>());
    }

    pub fn leave_out(&mut self, what: impl Into<String>) {
        self.left_out.push(what.into());
    }

    /// The folder appears whole, or not at all.
    pub fn write(&self, data: &Files, folder: &Path) -> Result<(), Error> {
        let write = || {
            let parent = folder.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(parent)?;
            let staging = tempfile::Builder::new().prefix(".gauntlet-export-").tempdir_in(parent)?;
            let draft = staging.path().join("package");
            self.files.iter().try_for_each(|(name, content)| content.write(&draft, name, data))?;
            fs::rename(draft, folder)
        };
        write().map_err(|error| {
            Error::Usage(format!("cannot write {}: {error}. {}", folder.display(), crate::disk::remedy(&error)))
        })
    }
}

impl Content {
    fn write(&self, root: &Path, name: &str, data: &Files) -> io::Result<()> {
        let path = root.join(name);
        fs::create_dir_all(path.parent().unwrap_or(root))?;
        match self {
            Self::Bytes(bytes) => fs::write(path, bytes),
            Self::Script(text) => {
                fs::write(&path, text)?;
                fs::set_permissions(path, Permissions::from_mode(0o755))
            }
            Self::Data(stream) => {
                io::copy(&mut data.open(stream).map_err(io::Error::other)?, &mut File::create(path)?).map(drop)
            }
            Self::Link(original) => symlink("../".repeat(name.matches('/').count()) + original, path),
        }
    }
}

/// A name as the format allows it: letters and digits, with hyphens between words.
pub fn plain_name(name: &str) -> String {
    let words: Vec<_> =
        name.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let short = format!("{:.50}", words.join("-"));
    if short.is_empty() { "unnamed".into() } else { short.trim_end_matches('-').into() }
}

/// Packages run their tests and groups in the order of their names.
pub fn numbered(index: usize, count: usize, name: &str) -> String {
    format!("{:0digits$}-{}", index + 1, plain_name(name), digits = count.to_string().len())
}
