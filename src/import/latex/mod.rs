//! Converts the LaTeX that statements commonly use to Markdown. Maths stays as it is, between dollars.

mod captions;
mod expand;
mod labels;
mod markdown;
mod scanner;
mod symbols;

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use captions::Captions;
pub use expand::Surroundings;
use expand::{MAX_NESTING, VERBATIM};
pub use markdown::fenced;
use markdown::{append, block, code_block, code_span, display_maths, one_line, quote};
use scanner::{Scanner, split};

const MAX_COLUMN_SPAN: usize = 50;
const IMAGE_ENDINGS: [&str; 5] = ["", ".png", ".jpg", ".jpeg", ".svg"];

pub struct Converted {
    pub title: Option<String>,
    pub markdown: String,
    /// Commands and environments that were not understood.
    pub unconverted: BTreeSet<String>,
}

pub fn convert(latex: &str, surroundings: &Surroundings) -> Result<Converted, &'static str> {
    let expanded = expand::expand(latex, surroundings)?;
    let mut converter = Converter {
        surroundings,
        captions: Captions::find(&expanded),
        title: None,
        unconverted: BTreeSet::new(),
        is_plain: false,
        depth: 0,
        is_too_deep: false,
    };
    let markdown = converter.text(&expanded).trim().to_owned();
    if converter.is_too_deep {
        return Err("its braces and environments nest too deeply");
    }
    let plain_title = latex.lines().find_map(|line| line.trim().strip_prefix("%% plainproblemname:"));
    let title = plain_title.map(|title| title.trim().to_owned()).or(converter.title).filter(|title| !title.is_empty());
    Ok(Converted { title, markdown, unconverted: converter.unconverted })
}

struct Converter<'a> {
    surroundings: &'a Surroundings<'a>,
    captions: Captions,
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
            "sout" | "st" | "xout" => self.struck_out(scanner.argument()),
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
            "footnote" | "footnotetext" => {
                scanner.optional();
                format!(" ({})", self.text(scanner.argument()).trim())
            }
            "textsuperscript" | "textsubscript" => {
                let mark = if name == "textsuperscript" { '^' } else { '_' };
                self.maths(&format!("{{}}{mark}{{\\text{{{}}}}}", scanner.argument()))
            }
            "ref" | "autoref" | "cref" | "Cref" if let Some((kind, number)) = self.captions.named(scanner) => {
                if name == "ref" { number.to_string() } else { format!("{kind} {number}") }
            }
            "epigraph" => {
                let (words, speaker) = (self.text(scanner.argument()), self.text(scanner.argument()));
                quote(&format!("{}\n\n{}", words.trim(), speaker.trim()))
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
                let name = self.captions.next_name();
                block(&format!("{name}{}", self.text(scanner.argument()).trim()))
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

    /// Our Markdown has no mark for it, but Unicode does.
    fn struck_out(&mut self, latex: &str) -> String {
        let struck: String = self.plain(latex).chars().flat_map(|letter| [letter, '\u{336}']).collect();
        self.literal(&struck)
    }

    fn maths(&self, latex: &str) -> String {
        match one_line(latex) {
            maths if maths.is_empty() || self.is_plain => maths,
            maths => format!("${maths}$"),
        }
    }

    fn image(&self, name: &str) -> String {
        // A page cannot show a PDF, but the same picture often lies beside it.
        let found = self.surroundings.find(name.trim().trim_end_matches(".pdf"), &IMAGE_ENDINGS);
        let address = found.unwrap_or_else(|| name.trim().into());
        if address.contains([' ', '(', ')']) { format!("![](<{address}>)") } else { format!("![]({address})") }
    }

    fn environment(&mut self, scanner: &mut Scanner) -> String {
        let name = scanner.argument();
        let end = format!("\\end{{{name}}}");
        if VERBATIM.contains(&name) {
            let body = scanner.verbatim_until(&end);
            return if name == "comment" { String::new() } else { code_block(body) };
        }
        let mut body = Scanner { rest: scanner.until(&end) };
        let name = name.trim_end_matches('*');
        match name {
            "equation" | "displaymath" => return display_maths(body.rest),
            "align" | "eqnarray" | "gather" => {
                return display_maths(&format!("\\begin{{aligned}}{}\\end{{aligned}}", body.rest));
            }
            "Input" | "Output" | "Interaction" => {
                return block(&format!("## {name}\n\n{}", self.text(body.rest).trim()));
            }
            _ => {}
        }
        let options = body.optional().unwrap_or_default();
        match name {
            "itemize" | "description" => self.list(body.rest, None),
            "enumerate" => self.list(body.rest, Some(options)),
            "tabular" | "longtable" | "tabularx" => {
                body.skip_arguments(if name == "tabularx" { 2 } else { 1 });
                self.table(body.rest)
            }
            "quote" | "quotation" => quote(&self.text(body.rest)),
            "center" | "figure" | "table" | "flushleft" | "flushright" | "document" => block(&self.text(body.rest)),
            "minipage" | "subfigure" | "wrapfigure" => {
                body.skip_arguments(if name == "wrapfigure" { 2 } else { 1 });
                block(&self.text(body.rest))
            }
            _ => {
                self.unconverted.insert(format!("\\begin{{{name}}}"));
                // A drawing's source would only be noise.
                if name.ends_with("picture") { String::new() } else { block(&self.text(body.rest)) }
            }
        }
    }

    /// A numbered one has options, which may give the form of its labels.
    fn list(&mut self, body: &str, options: Option<&str>) -> String {
        let mut items = Vec::new();
        for (number, item) in split(body, "\\item").into_iter().enumerate().skip(1) {
            let mut item = Scanner { rest: item };
            let counted = options.and_then(|options| labels::of_item(options, number));
            let label = item.optional().or(counted.as_deref());
            let is_numbered = options.is_some() && label.is_none();
            let label = label.map(|label| self.wrapped(label, "**") + " ").unwrap_or_default();
            let bullet = if is_numbered { format!("{number}. ") } else { "- ".into() };
            let text = self.text(item.rest).trim().replace('\n', &format!("\n{}", " ".repeat(bullet.len())));
            items.push(format!("{bullet}{label}{text}").lines().map(str::trim_end).collect::<Vec<_>>().join("\n"));
        }
        block(&items.join("\n"))
    }

    fn table(&mut self, body: &str) -> String {
        let rows = split(body, "\\\\").into_iter().map(|row| self.row(row));
        let rows: Vec<_> = rows.filter(|cells| cells.iter().any(|cell| !cell.is_empty())).collect();
        let Some((head, rest)) = rows.split_first() else { return String::new() };
        // Markdown drops the cells that the head has no column for.
        let (mut head, width) = (head.clone(), rows.iter().map(Vec::len).max().unwrap_or(0));
        head.resize(width, String::new());
        let rule = vec!["---".to_owned(); width];
        let lines: Vec<_> =
            [&head, &rule].into_iter().chain(rest).map(|cells| format!("| {} |", cells.join(" | "))).collect();
        block(&lines.join("\n"))
    }

    fn row(&mut self, row: &str) -> Vec<String> {
        let (mut row, mut cells) = (Scanner { rest: row }, Vec::new());
        row.optional();
        for cell in split(row.rest, "&") {
            let (mut text, mut span) = (cell.to_owned(), 1);
            if let Some((before, after)) = cell.split_once("\\multicolumn") {
                let mut after = Scanner { rest: after };
                span = after.argument().trim().parse().unwrap_or(1).clamp(1, MAX_COLUMN_SPAN);
                after.argument();
                text = [before, after.rest].concat();
            }
            cells.push(self.text(&text).replace("\\\n", " ").replace('\n', " ").trim().replace('|', "\\|"));
            cells.resize(cells.len() + span - 1, String::new());
        }
        cells
    }
}
