//! Converts the LaTeX that statements commonly use to Markdown. Maths stays as it is, between dollars.

mod environments;
mod expand;
mod scanner;
mod symbols;

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use super::package::Package;
use scanner::Scanner;

const MAX_NESTING: usize = 40;
const VERBATIM: [&str; 5] = ["verbatim", "Verbatim", "lstlisting", "minted", "comment"];
const IMAGE_ENDINGS: [&str; 5] = ["", ".png", ".jpg", ".jpeg", ".svg"];

/// What a statement can refer to.
pub struct Surroundings<'a> {
    pub package: &'a Package,
    pub folder: &'a str,
    pub constants: &'a BTreeMap<String, String>,
}

impl Surroundings<'_> {
    fn path(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    /// LaTeX lets a file's ending be left off.
    fn find(&self, name: &str, endings: &[&str]) -> Option<String> {
        let mut names = endings.iter().map(|ending| format!("{}{ending}", name.trim().trim_start_matches("./")));
        names.find(|name| self.package.has(&self.path(name)))
    }
}

pub struct Converted {
    pub title: Option<String>,
    pub markdown: String,
    /// Commands and environments that were not understood.
    pub unconverted: BTreeSet<String>,
}

pub fn convert(latex: &str, surroundings: &Surroundings) -> Result<Converted, &'static str> {
    let mut converter = Converter {
        surroundings,
        title: None,
        unconverted: BTreeSet::new(),
        is_plain: false,
        depth: 0,
        is_too_deep: false,
    };
    let markdown = converter.text(&expand::expand(latex, surroundings)?).trim().to_owned();
    if converter.is_too_deep {
        return Err("its braces and environments nest too deeply");
    }
    let plain_title = latex.lines().find_map(|line| line.trim().strip_prefix("%% plainproblemname:"));
    let title = plain_title.map(|title| title.trim().to_owned()).or(converter.title).filter(|title| !title.is_empty());
    Ok(Converted { title, markdown, unconverted: converter.unconverted })
}

struct Converter<'a> {
    surroundings: &'a Surroundings<'a>,
    title: Option<String>,
    unconverted: BTreeSet<String>,
    /// Inside code or the title, where Markdown's marks and escapes would show.
    is_plain: bool,
    depth: usize,
    is_too_deep: bool,
}

impl Converter<'_> {
    fn text(&mut self, latex: &str) -> String {
        self.is_too_deep |= self.depth >= MAX_NESTING;
        self.depth += 1;
        let (mut scanner, mut done) = (Scanner { rest: latex }, String::new());
        while !self.is_too_deep && !scanner.rest.is_empty() {
            let starts_line = done.is_empty() || done.ends_with('\n');
            append(&mut done, &self.piece(&mut scanner, starts_line));
        }
        self.depth -= 1;
        done
    }

    fn piece(&mut self, scanner: &mut Scanner, starts_line: bool) -> String {
        let space = scanner.take_while(|letter| letter.is_ascii_whitespace());
        if !space.is_empty() {
            return if space.matches('\n').count() > 1 { "\n\n" } else { " " }.into();
        }
        let mut ligatures = symbols::LIGATURES.iter().filter(|(written, _)| !self.is_plain || *written == "~");
        if let Some((_, ligature)) = ligatures.find(|(written, _)| scanner.eat(written)) {
            return (*ligature).into();
        }
        match scanner.letter() {
            Some('\\') => self.command(scanner),
            Some('{') => self.text(scanner.until("}")),
            Some('$') if scanner.eat("$") => display_maths(scanner.until("$$")),
            Some('$') => self.maths(scanner.until("$")),
            Some(mark @ ('-' | '+')) if starts_line && !self.is_plain => format!("\\{mark}"),
            Some('}') | None => String::new(),
            Some(letter) => self.literal(letter.encode_utf8(&mut [0; 4])),
        }
    }

    fn command(&mut self, scanner: &mut Scanner) -> String {
        let name = scanner.command();
        if name.starts_with(|first: char| first.is_ascii_alphabetic()) || name == "\\" {
            scanner.eat("*");
        }
        match name {
            "begin" => self.environment(scanner),
            "(" => self.maths(scanner.until("\\)")),
            "ensuremath" => self.maths(scanner.argument()),
            "[" => display_maths(scanner.until("\\]")),
            "par" => "\n\n".into(),
            "\\" | "newline" | "linebreak" => {
                scanner.optional();
                "\\\n".into()
            }
            "problemname" => {
                let has_name = scanner.rest.trim_start().starts_with('{');
                self.title = has_name.then(|| self.plain(scanner.argument()));
                String::new()
            }
            "section" => block(&format!("## {}", self.text(scanner.argument()).trim())),
            "subsection" | "subsubsection" => block(&format!("### {}", self.text(scanner.argument()).trim())),
            "paragraph" => format!("\n\n{} ", self.wrapped(scanner.argument(), "**")),
            "textbf" => self.wrapped(scanner.argument(), "**"),
            "emph" | "textit" | "textsl" => self.wrapped(scanner.argument(), "*"),
            "texttt" | "t" => self.code(scanner.argument()),
            // These switches last to the end of their group.
            "bf" | "bfseries" => self.wrapped(std::mem::take(&mut scanner.rest).trim_start(), "**"),
            "it" | "em" | "itshape" => self.wrapped(std::mem::take(&mut scanner.rest).trim_start(), "*"),
            "tt" | "ttfamily" => self.code(std::mem::take(&mut scanner.rest)),
            "verb" | "lstinline" => code_span(scanner.delimited()),
            "url" => format!("<{}>", scanner.delimited()),
            "href" => {
                let address = scanner.delimited().replace('\\', "");
                format!("[{}](<{address}>)", self.text(scanner.argument()))
            }
            "footnote" => format!(" ({})", self.text(scanner.argument()).trim()),
            "epigraph" => {
                let (words, speaker) = (self.text(scanner.argument()), self.text(scanner.argument()));
                environments::quote(&format!("{}\n\n{}", words.trim(), speaker.trim()))
            }
            "includegraphics" => {
                scanner.optional();
                self.image(scanner.argument())
            }
            "illustration" => {
                scanner.argument();
                let (image, caption) = (self.image(scanner.argument()), self.text(scanner.argument()));
                block(&format!("{image}\n\n{}", caption.trim()))
            }
            "caption" => {
                scanner.optional();
                block(&self.text(scanner.argument()))
            }
            _ => self.simple_command(name, scanner),
        }
    }

    fn simple_command(&mut self, name: &str, scanner: &mut Scanner) -> String {
        if let Some(symbol) = symbols::symbol(name) {
            if name.starts_with(|first: char| first.is_ascii_alphabetic()) && !name.contains("dots") {
                scanner.eat(" ");
            }
            self.literal(symbol)
        } else if let Some(accent) = symbols::accent(name) {
            match self.text(scanner.argument()) {
                base if base.is_empty() => self.literal(name),
                base => base.chars().chain([accent]).nfc().collect(),
            }
        } else if let Some(count) = symbols::layout_arguments(name) {
            scanner.skip_arguments(count);
            String::new()
        } else {
            // It stays in sight, because it may stand for something that the reader needs.
            self.unconverted.insert(format!("\\{name}"));
            let mut shown = self.literal(&format!("\\{name}"));
            while scanner.eat("{") {
                shown += &format!("{{{}}}", self.text(scanner.until("}")));
            }
            shown
        }
    }

    fn literal(&self, text: &str) -> String {
        let needs_escape = |letter: char| !self.is_plain && "\\`*_[]<>#$&".contains(letter);
        text.chars().flat_map(|letter| needs_escape(letter).then_some('\\').into_iter().chain([letter])).collect()
    }

    fn plain(&mut self, latex: &str) -> String {
        let was_plain = std::mem::replace(&mut self.is_plain, true);
        let text = self.text(latex);
        self.is_plain = was_plain;
        text.trim().into()
    }

    fn code(&mut self, latex: &str) -> String {
        let text = self.plain(latex).replace("\\\n", " ").replace(['\n', '\u{a0}'], " ");
        if self.is_plain { text } else { code_span(&text) }
    }

    /// Markdown's marks must touch the words, and cannot span paragraphs.
    fn wrapped(&mut self, latex: &str, mark: &str) -> String {
        let text = self.text(latex);
        let wrap = |paragraph: &str| match paragraph.trim() {
            words if words.is_empty() || self.is_plain => paragraph.to_owned(),
            words => paragraph.replacen(words, &format!("{mark}{words}{mark}"), 1),
        };
        text.split("\n\n").map(wrap).collect::<Vec<_>>().join("\n\n")
    }

    fn maths(&self, latex: &str) -> String {
        match one_line(latex) {
            maths if maths.is_empty() || self.is_plain => maths,
            maths => format!("${maths}$"),
        }
    }

    fn image(&self, name: &str) -> String {
        let address = self.surroundings.find(name, &IMAGE_ENDINGS).unwrap_or_else(|| name.trim().into());
        if address.contains([' ', '(', ')']) { format!("![](<{address}>)") } else { format!("![]({address})") }
    }
}

/// Joins as TeX does: a run of spaces is one, and none starts a line or ends a paragraph.
fn append(done: &mut String, piece: &str) {
    if piece.starts_with("\n\n") {
        done.truncate(done.strip_suffix("\\\n").unwrap_or(done).trim_end().len());
    } else if piece == "\\\n" && done.ends_with('\n') {
        return;
    }
    *done += if done.ends_with([' ', '\n']) { piece.trim_start_matches(' ') } else { piece };
}

fn block(markdown: &str) -> String {
    let markdown = markdown.trim_end_matches("\\\n").trim();
    if markdown.is_empty() { "\n\n".into() } else { format!("\n\n{markdown}\n\n") }
}

fn one_line(latex: &str) -> String {
    latex.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn display_maths(latex: &str) -> String {
    block(&format!("$${}$$", one_line(latex)))
}

/// More backticks than the code has in a row.
fn fence(code: &str, least: usize) -> String {
    let longest = code.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}

fn code_span(code: &str) -> String {
    let (fence, padding) = (fence(code, 1), if code.contains('`') { " " } else { "" });
    if code.is_empty() { String::new() } else { format!("{fence}{padding}{code}{padding}{fence}") }
}
