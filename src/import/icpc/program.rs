//! Reads one of a package's validators: a file, or a folder of them.

use super::constants::Constants;
use super::language::{self, Language};
use super::script;
use crate::disk::text::Legacy;
use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::import::staging::NewFile;
use crate::model::names::{self, file_name};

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
        let (mut files, mut unfit) = (Vec::new(), Vec::new());
        for path in self.package.program_files(origin) {
            match self.file(origin, path)? {
                Some(file) => files.push(file),
                None => unfit.push(path),
            }
        }
        self.pass_over_scripts(origin, &mut files)?;
        for path in unfit {
            let cause = "a validator can have only the UTF-8 text files that lie beside it";
            if files.iter().any(|file| file.language.is_some() && file.text.contains(file_name(path))) {
                return Err(refusal(path, cause, "Convert or move it, or make the validator work without it"));
            }
            self.left_out.add(path, cause);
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

    /// `None` for data that a problem cannot hold.
    fn file(&self, origin: &str, path: &'a str) -> Result<Option<File<'a>>, Error> {
        let name = path.strip_prefix(origin).and_then(|rest| rest.strip_prefix('/')).unwrap_or(file_name(path));
        let language = Language::of_path(path);
        let is_code = language::is_code(path);
        if name.contains('/') && is_code {
            let cause = "validators with sources in subfolders are not supported";
            return Err(refusal(path, cause, "Put them side by side"));
        }
        let text = match text_of(self.package, path) {
            Ok(text) if !name.contains('/') => self.constants.substitute(&text),
            Err(error) if is_code => return Err(error),
            _ => return Ok(None),
        };
        if language::is_python_2(path, &text) {
            return Err(refusal(path, "validators in Python 2 are not supported", "Port it to Python 3"));
        }
        Ok(Some(File { name, text, language }))
    }

    fn pass_over_scripts(&mut self, origin: &str, files: &mut Vec<File>) -> Result<(), Error> {
        let scripts: Vec<_> = files.extract_if(.., |file| ["build", "run"].contains(&file.name)).collect();
        let program: Vec<_> = files.iter().map(|file| file.name).chain([file_name(origin)]).collect();
        for File { name, text, .. } in scripts {
            let path = if self.package.has(origin) { origin.into() } else { format!("{origin}/{name}") };
            script::check(&path, &text, &program)?;
            self.left_out.add(path, "scripts are not run; the validator is built from its sources");
            let macros = script::macros(&text);
            let sources = files.iter_mut().filter(|file| matches!(file.language, Some(Language::C | Language::Cpp)));
            sources.for_each(|source| source.text.insert_str(0, &macros));
        }
        Ok(())
    }
}

/// A wrong guess at the encoding of a program's data would change a grade, so only its code gets one.
pub fn text_of(package: &Package, path: &str) -> Result<String, Error> {
    package.text_as(path, if language::is_code(path) { Legacy::Windows1252 } else { Legacy::Refuse })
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
