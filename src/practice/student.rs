//! Who the user is.

use std::path::Path;

use crate::disk::text::{self, Legacy, TextError};
use crate::model::limits::MIB;

pub const SETTINGS_FILE: &str = ".gauntlet/settings.toml";
const SAMPLE_PREFIX: &str = "sample-";
const MAX_NAME_BYTES: usize = 200;

#[derive(Debug, Clone)]
pub struct Student {
    pub name: String,
    /// Nobody gave the name: it is the login's.
    pub is_guess: bool,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    author: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum StudentError {
    #[error("{SETTINGS_FILE}: {0}\nIt may hold one line, such as: author = \"your-name\"")]
    Settings(String),
    #[error(
        "{0:?} cannot be an author, because it names a folder: use up to {MAX_NAME_BYTES} bytes, with no slash and no leading dot"
    )]
    Name(String),
}

impl Student {
    /// From the flag, else the workspace's settings, else the login name.
    pub fn resolve(given: Option<&str>, root: &Path) -> Result<Self, StudentError> {
        let chosen = match given {
            Some(given) => Some(given.to_owned()),
            None => setting(root).map_err(StudentError::Settings)?,
        };
        let login = || {
            ["USER", "LOGNAME"].into_iter().find_map(|name| std::env::var(name).ok().filter(|login| !login.is_empty()))
        };
        let home = || Some(std::env::home_dir()?.file_name()?.to_str()?.to_owned());
        // A domain login is written DOMAIN\name.
        let guess = || login().or_else(home).and_then(|login| login.rsplit('\\').next().map(str::to_owned));
        let (is_guess, name) =
            (chosen.is_none(), chosen.or_else(guess).unwrap_or_else(|| "me".into()).trim().to_owned());
        let is_folder_name = (1..=MAX_NAME_BYTES).contains(&name.len())
            && !name.contains(|letter: char| letter.is_control() || "/\\".contains(letter))
            && !crate::disk::is_litter(name.as_ref());
        if is_folder_name { Ok(Self { name, is_guess }) } else { Err(StudentError::Name(name)) }
    }

    /// Which of `authors` stand for this student. A guessed name that is not among them gives way to all but the samples.
    pub fn among<'a>(&'a self, mut authors: impl Iterator<Item = &'a str>) -> impl Fn(&str) -> bool + 'a {
        let is_exact = !self.is_guess || authors.any(|author| author == self.name);
        move |author| if is_exact { author == self.name } else { !author.starts_with(SAMPLE_PREFIX) }
    }
}

fn setting(root: &Path) -> Result<Option<String>, String> {
    match text::read(&root.join(SETTINGS_FILE), MIB, Legacy::Windows1252) {
        Err(TextError::Io(error))
            if matches!(error.kind(), std::io::ErrorKind::NotFound | std::io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        Err(error) => Err(error.to_string()),
        Ok(text) => toml::from_str(&text).map(|settings: Settings| settings.author).map_err(|error| error.to_string()),
    }
}
