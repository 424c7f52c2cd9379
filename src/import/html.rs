//! Converts the HTML that statements use to Markdown, tag by tag. Entities mean the same in both, and stay.

/// These hold nothing to read.
const UNSEEN: [&str; 4] = ["head", "script", "style", "svg"];

struct Tag<'a> {
    /// In lower case.
    name: String,
    closes: bool,
    attributes: &'a str,
}

impl<'a> Tag<'a> {
    /// The tag that the text starts with, and what follows it.
    fn take(text: &'a str) -> Option<(Self, &'a str)> {
        let inside = text.strip_prefix('<')?;
        let end = inside.find(['<', '>'])?;
        let (inside, rest) = (&inside[..end], inside[end..].strip_prefix('>')?);
        let named = inside.trim_start_matches('/');
        let length = named.find(|letter: char| letter.is_whitespace() || letter == '/').unwrap_or(named.len());
        let (name, attributes) = named.split_at(length);
        let is_name = name.starts_with(|first: char| first.is_ascii_alphabetic() || "!?".contains(first));
        is_name.then(|| (Self { name: name.to_lowercase(), closes: inside.starts_with('/'), attributes }, rest))
    }

    fn attribute(&self, name: &str) -> Option<&'a str> {
        let starts = self.attributes.to_ascii_lowercase();
        let is_whole = |(at, _): &(usize, &str)| starts[..*at].ends_with(char::is_whitespace);
        let (at, key) = starts.match_indices(&format!("{name}=")).find(is_whole)?;
        let value = &self.attributes[at + key.len()..];
        match value.chars().next()? {
            quote @ ('"' | '\'') => value[1..].split(quote).next(),
            _ => value.split_whitespace().next(),
        }
    }
}

#[derive(Default)]
pub struct Converter {
    done: String,
    /// For each open list, its next number, if it is numbered.
    lists: Vec<Option<usize>>,
    links: Vec<String>,
    /// Rows and cells of the open table so far.
    rows: usize,
    cells: usize,
    /// The name of the open element whose text is shown as it is.
    code: Option<String>,
}

/// A whole page.
pub fn convert(html: &str) -> String {
    let mut converter = Converter::default();
    converter.add(html, Surroundings::Html);
    converter.done
}

#[derive(Clone, Copy, PartialEq)]
pub enum Surroundings {
    Html,
    /// Text is Markdown already, and an unknown tag may be a placeholder such as `<name>`.
    Markdown,
}

impl Converter {
    /// A piece of a Markdown file. Tags may open in one piece and close in the next.
    pub fn piece(&mut self, html: &str) -> String {
        self.add(html, Surroundings::Markdown);
        std::mem::take(&mut self.done)
    }

    fn add(&mut self, mut rest: &str, surroundings: Surroundings) {
        while let Some(letter) = rest.chars().next() {
            if let Some(comment) = rest.strip_prefix("<!--") {
                rest = comment.split_once("-->").map_or("", |(_, after)| after);
            } else if let Some((tag, after)) = Tag::take(rest) {
                if UNSEEN.contains(&tag.name.as_str()) && !tag.closes {
                    rest = past_end_of(&tag.name, after);
                    continue;
                }
                match self.markdown_for(&tag) {
                    Some(markdown) => self.push(&markdown),
                    None if surroundings == Surroundings::Markdown => self.done += &rest[..rest.len() - after.len()],
                    None => {}
                }
                rest = after;
            } else if let Some((entity, meant)) = self.entity_in_code(rest) {
                self.done.push(meant);
                rest = &rest[entity.len()..];
            } else {
                self.letter(letter, surroundings);
                rest = &rest[letter.len_utf8()..];
            }
        }
    }

    /// Markdown shows an entity in code as it is written.
    fn entity_in_code(&self, rest: &str) -> Option<(&'static str, char)> {
        let entities = [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("&quot;", '"'), ("&nbsp;", ' ')];
        entities.into_iter().find(|(entity, _)| self.code.is_some() && rest.starts_with(entity))
    }

    fn letter(&mut self, letter: char, surroundings: Surroundings) {
        let starts_line = self.done.is_empty() || self.done.ends_with('\n');
        if self.code.is_some() {
            self.done.push(letter);
        } else if surroundings == Surroundings::Markdown {
            // An indented line would become code.
            self.done.extend(Some(letter).filter(|letter| !(starts_line && " \t".contains(*letter))));
        } else if letter.is_whitespace() {
            self.done.extend((!starts_line && !self.done.ends_with(' ')).then_some(' '));
        } else {
            self.done.extend("*`[]<".contains(letter).then_some('\\').into_iter().chain([letter]));
        }
    }

    fn push(&mut self, markdown: &str) {
        if markdown.starts_with('\n') {
            self.done.truncate(self.done.trim_end().len());
        }
        self.done += markdown;
    }

    fn markdown_for(&mut self, tag: &Tag) -> Option<String> {
        let is_in_line = self.cells > 0 || !self.lists.is_empty();
        Some(match (tag.name.as_str(), tag.closes) {
            (name, true) if self.code.as_deref() == Some(name) => {
                self.code = None;
                if name == "pre" { "\n```\n\n" } else { "`" }.into()
            }
            (name, _) if self.code.is_some() => if name == "br" { "\n" } else { "" }.into(),
            (name @ ("pre" | "code" | "tt" | "kbd" | "samp"), false) => {
                self.code = Some(name.into());
                if name == "pre" { "\n\n```\n" } else { "`" }.into()
            }
            ("p" | "div" | "br", _) if is_in_line => " ".into(),
            ("br", _) => "\\\n".into(),
            ("b" | "strong", _) => "**".into(),
            ("i" | "em" | "var", _) => "*".into(),
            ("sup", false) => "^".into(),
            ("sub", false) => "\\_".into(),
            ("sup" | "sub" | "span" | "u" | "font" | "small" | "thead" | "tbody", _) => String::new(),
            ("h1" | "h2", false) => "\n\n## ".into(),
            ("h3" | "h4" | "h5" | "h6", false) => "\n\n### ".into(),
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", true) => "\n\n".into(),
            ("p" | "div" | "center" | "figure" | "figcaption" | "blockquote" | "hr", _) => "\n\n".into(),
            ("img", _) => format!("![{}](<{}>)", tag.attribute("alt").unwrap_or_default(), tag.attribute("src")?),
            ("a", false) => {
                self.links.push(tag.attribute("href")?.into());
                "[".into()
            }
            ("a", true) => format!("](<{}>)", self.links.pop()?),
            _ => return self.list_or_table(tag),
        })
    }

    fn list_or_table(&mut self, tag: &Tag) -> Option<String> {
        const MAX_INDENT: usize = 8;
        Some(match (tag.name.as_str(), tag.closes) {
            ("ul" | "ol", false) => {
                self.lists.push((tag.name == "ol").then_some(1));
                String::new()
            }
            ("ul" | "ol", true) => {
                self.lists.pop();
                if self.lists.is_empty() { "\n\n" } else { "" }.into()
            }
            ("li", false) => {
                let indent = "    ".repeat(self.lists.len().saturating_sub(1).min(MAX_INDENT));
                match self.lists.last_mut() {
                    Some(Some(number)) => format!("\n{indent}{}. ", std::mem::replace(number, *number + 1)),
                    _ => format!("\n{indent}- "),
                }
            }
            ("table", _) => {
                (self.rows, self.cells) = (0, 0);
                "\n\n".into()
            }
            ("tr", false) => {
                let rule = if self.rows == 1 { format!("\n{}", "| --- ".repeat(self.cells)) } else { String::new() };
                (self.rows, self.cells) = (self.rows + 1, 0);
                rule + if self.rows == 1 { "" } else { "\n" }
            }
            ("td" | "th", false) => {
                self.cells += 1;
                "| ".into()
            }
            ("td" | "th", true) => " ".into(),
            ("li" | "tr", true) => String::new(),
            _ => return None,
        })
    }
}

fn past_end_of<'a>(name: &str, text: &'a str) -> &'a str {
    let mut tags = text.match_indices("</").filter_map(|(at, _)| Tag::take(&text[at..]));
    tags.find(|(tag, _)| tag.name == name).map_or("", |(_, after)| after)
}
