//! Reads one of a package's validators: a file, or a folder of them.

use super::constants::Constants;
use super::language::{self, Language};
use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::import::staging::NewFile;
use crate::model::names::{self, file_name};

const HEADER_ENDINGS: [&str; 6] = [".h", ".hh", ".hpp", ".hxx", ".inc", ".tcc"];
const RUN_PACKAGE: &str = include_str!("run_package.py");

pub struct Program {
    pub main: NewFile,
    /// They lie beside it when it is built and run.
    pub others: Vec<NewFile>,
}

struct File<'a> {
    name: &'a str,
    text: String,
    language: Option<Language>,
}

pub struct Reader<'a> {
    pub package: &'a Package,
    pub constants: &'a Constants,
    pub left_out: &'a mut Omissions,
}

impl<'a> Reader<'a> {
    /// Its files are to go in `folder`.
    pub fn read(&mut self, origin: &'a str, folder: &str) -> Result<Program, Error> {
        self.package.require(origin)?;
        let mut files = Vec::new();
        for path in self.package.program_files(origin) {
            files.extend(self.file(origin, path)?);
        }
        let has = |name| files.iter().any(|file: &File| file.name == name);
        let main = if has("__main__.py") && has("__init__.py") {
            let own_name = file_name(origin);
            let is_free = names::is_identifier(own_name) && !has(&format!("{own_name}.py"));
            let text = if is_free { RUN_PACKAGE.replace("own_package", own_name) } else { RUN_PACKAGE.into() };
            File { name: "run_package.py", text, language: Some(Language::Python) }
        } else {
            files.remove(main_among(&files, origin)?)
        };
        let place = |file: File| {
            let name = file.language.map_or(file.name.into(), |language| language.file_name(file.name));
            NewFile::text(format!("{folder}/{name}"), file.text)
        };
        Ok(Program { main: place(main), others: files.into_iter().map(place).collect() })
    }

    fn file(&mut self, origin: &str, path: &'a str) -> Result<Option<File<'a>>, Error> {
        let name = path.strip_prefix(origin).and_then(|rest| rest.strip_prefix('/')).unwrap_or(file_name(path));
        let language = Language::of_path(path);
        let is_code = language.is_some() || HEADER_ENDINGS.iter().any(|ending| path.ends_with(ending));
        if name.contains('/') && is_code {
            let cause = "validators with sources in subfolders are not supported";
            return Err(refusal(path, cause, "Put them side by side"));
        }
        let text = match self.package.text(path) {
            Ok(text) if !name.contains('/') => self.constants.substitute(&text),
            Err(error) if is_code => return Err(error),
            _ => {
                self.left_out.add(path, "a validator has only the text files that lie beside it");
                return Ok(None);
            }
        };
        if language::is_python_2(path, &text) {
            return Err(refusal(path, "validators in Python 2 are not supported", "Port it to Python 3"));
        } else if ["build", "run"].contains(&name) {
            check_script(path, &text)?;
            self.left_out.add(path, "scripts are not run; the validator is built from its sources");
            return Ok(None);
        }
        Ok(Some(File { name, text, language }))
    }
}

/// A script can be passed over only if it does no more than build the program, or start it.
fn check_script(path: &str, script: &str) -> Result<(), Error> {
    let defines_macro = script.split_whitespace().any(|word| word.starts_with("-D") && !word.starts_with("-D_"));
    let keeps_arguments = file_name(path) == "build" || script.contains("$@");
    if defines_macro || !keeps_arguments {
        let cause = "scripts are not run, and this one changes how the validator is built or called";
        return Err(refusal(path, cause, "Make the sources work without it, and remove it"));
    }
    Ok(())
}

fn main_among(files: &[File], origin: &str) -> Result<usize, Error> {
    let sources = || files.iter().enumerate().filter_map(|(index, file)| Some((index, file, file.language?)));
    let mut mains: Vec<_> =
        sources().filter(|(_, file, language)| language.is_entry_point(file.name, &file.text)).collect();
    if mains.is_empty() {
        let is_imported = |name: &str| {
            let others = sources().filter(|(_, other, _)| other.name != name);
            let mut lines = others.flat_map(|(_, other, _)| other.text.lines());
            lines.any(|line| line.contains("import") && language::mentions(line, name))
        };
        mains.extend(sources().filter(|(_, file, _)| !is_imported(file.name)));
    }
    match mains[..] {
        [(index, ..)] => Ok(index),
        [] => {
            let cause = "there is no main program in C, C++, Java, Python or Rust";
            Err(refusal(origin, cause, "Rewrite the validator in one of those"))
        }
        _ => Err(refusal(origin, "it has several main programs", "Keep one")),
    }
}
