//! Reads `submissions/`: the reference, further solutions and mistakes.

use super::expectations::{Expectation, Expectations};
use super::metadata::Metadata;
use super::package::{Package, file_name};
use super::staging::{Content, NewFile};
use super::{Error, Omissions};

/// In order of preference for the reference, which should be quick.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Language {
    Cpp,
    C,
    Rust,
    Java,
    Python,
}

impl Language {
    pub fn of_code(code: &str) -> Option<Self> {
        match code {
            "cpp" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "rust" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "python3" => Some(Self::Python),
            _ => None,
        }
    }

    pub fn of_path(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            "c" => Some(Self::C),
            "rs" => Some(Self::Rust),
            "java" => Some(Self::Java),
            "py" | "py3" => Some(Self::Python),
            _ => None,
        }
    }

    /// As `problem.toml` spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cpp => "cpp",
            Self::C => "c",
            Self::Rust => "rust",
            Self::Java => "java",
            Self::Python => "python",
        }
    }

    /// Adds an ending, unless the grader already knows this language by the file's own.
    pub fn file_name(self, name: &str) -> String {
        let (usual, others): (_, &[_]) = match self {
            Self::Cpp => (".cpp", &[".cc", ".cxx"]),
            Self::C => (".c", &[]),
            Self::Rust => (".rs", &[]),
            Self::Java => (".java", &[]),
            Self::Python => (".py", &[]),
        };
        let is_known = others.iter().chain([&usual]).any(|ending| name.ends_with(ending));
        if is_known { name.into() } else { format!("{name}{usual}") }
    }

    pub fn is_python_2(path: &str, text: &str) -> bool {
        path.ends_with(".py")
            && text.lines().next().is_some_and(|line| line.starts_with("#!") && line.contains("python2"))
    }

    /// Whether this is the file, of several, where a program starts.
    pub fn is_entry_point(self, name: &str, text: &str) -> bool {
        let defines_main = |(start, _)| {
            text[..start].ends_with(char::is_whitespace) && text[start + "main".len()..].trim_start().starts_with('(')
        };
        match self {
            Self::Python => ["__main__.py", "main.py"].contains(&name),
            _ => text.match_indices("main").any(defines_main),
        }
    }
}

pub struct Solution {
    /// Within the package.
    pub origin: String,
    pub file: NewFile,
    pub expectation: Expectation,
    language: Language,
}

/// The reference comes first, if any solution is accepted.
pub fn read(package: &Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Vec<Solution>, Error> {
    let expectations = Expectations::read(package, metadata)?;
    let mut solutions = Vec::new();
    for origin in package.children("submissions").into_iter().flat_map(|folder| package.children(folder)) {
        let solution =
            expectations.of(origin, left_out).and_then(|expected| solution(package, metadata, origin, expected));
        match solution {
            Ok(solution) => solutions.push(solution),
            Err(reason) => left_out.add(origin, reason),
        }
    }
    solutions.sort_by_key(|solution| {
        (!solution.expectation.is_accepted(), !solution.expectation.is_model, solution.language)
    });
    Ok(solutions)
}

/// The error says why it is left out.
fn solution(
    package: &Package,
    metadata: &Metadata,
    origin: &str,
    expectation: Expectation,
) -> Result<Solution, String> {
    let [path] = package.program_files(origin)[..] else { return Err("a solution must be a single file".into()) };
    let language = expectation.language.as_deref().map_or(Language::of_path(path), Language::of_code);
    let language = language.ok_or("it is not in C, C++, Java, Python 3 or Rust")?;
    if !metadata.languages.is_empty() && !metadata.languages.contains(&language) {
        return Err("its language is not among the problem's `languages`".into());
    }
    let text = package.text(path).map_err(|_| format!("{} cannot be read as source code", file_name(path)))?;
    if Language::is_python_2(path, &text) {
        return Err("it is in Python 2".into());
    }
    let name = path.strip_prefix("submissions/").unwrap_or(path);
    let path = match expectation.is_accepted() {
        true => format!("solutions/{}", name.strip_prefix("accepted/").unwrap_or(name)),
        false => format!("mistakes/{name}"),
    };
    let file = NewFile { path: language.file_name(&path), content: Content::Text(metadata.substitute(&text)) };
    Ok(Solution { origin: origin.into(), file, expectation, language })
}
