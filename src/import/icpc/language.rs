//! The languages of a package's programs.

const HEADER_ENDINGS: [&str; 6] = [".h", ".hh", ".hpp", ".hxx", ".inc", ".tcc"];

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

    /// Whether an included file is where solutions start.
    pub fn is_driver(self, name: &str, text: &str) -> bool {
        match self {
            Self::C | Self::Cpp => self.is_entry_point(name, text),
            _ => name.split_once('.').is_some_and(|(stem, _)| stem.eq_ignore_ascii_case("main")),
        }
    }
}

pub fn is_code(path: &str) -> bool {
    Language::of_path(path).is_some() || HEADER_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// By its first line, or by what only Python 2 can run.
pub fn is_python_2(path: &str, text: &str) -> bool {
    let first = text.lines().next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    let prints = |line: &str| {
        let printed = line.trim_start().strip_prefix("print ").unwrap_or_default().trim_start();
        printed.starts_with(|first: char| first.is_alphanumeric() || "\"'".contains(first))
    };
    // Between triple quotes is prose.
    let mut code = text.split("\"\"\"").step_by(2).flat_map(|code| code.split("'''").step_by(2)).flat_map(str::lines);
    path.ends_with(".py") && !first.contains("python3") && (first.contains("python2") || code.any(prints))
}

/// Whether a line of code has the name of this file, without its ending, as a word.
pub fn mentions(line: &str, file_name: &str) -> bool {
    let stem = file_name.split('.').next().unwrap_or_default();
    line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == stem)
}
