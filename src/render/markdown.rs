//! Markdown for the terminal.

use std::path::Component;

use comfy_table::{CellAlignment, ContentArrangement, presets};
use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};

use super::style::{self, Style, Tone};

pub fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_MATH)
}

/// Whether an address names an image file inside the problem's folder.
pub fn is_local_image(address: &str) -> bool {
    let path = std::path::Path::new(address);
    let is_inside = path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
        && !address.contains(':');
    is_inside && crate::disk::is_image(path)
}

pub fn local_images(markdown: &str) -> Vec<String> {
    let addresses = parser(markdown).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    addresses.filter(|address| is_local_image(address)).collect()
}

#[derive(Default)]
struct Writer {
    done: String,
    /// The paragraph so far.
    text: String,
    tones: Vec<Tone>,
    /// For each open list, its next number, if it is numbered.
    lists: Vec<Option<u64>>,
    bullet: String,
    quotes: usize,
    links: Vec<String>,
    is_code: bool,
    /// The open table.
    alignments: Vec<Alignment>,
    rows: Vec<Vec<String>>,
}

pub fn render(style: Style, markdown: &str) -> String {
    let mut writer = Writer::default();
    parser(markdown).for_each(|event| writer.event(style, event));
    writer.flush(style);
    format!("{}\n", writer.done.trim_end())
}

impl Writer {
    fn event(&mut self, style: Style, event: Event) {
        match event {
            Event::Text(text) if self.is_code => self.done += &style::indent(&style::block(&text), "    "),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                self.write(style, self.tones.last().copied(), &text)
            }
            Event::Code(code) => self.write(style, Some(Tone::Code), &format!("`{code}`")),
            Event::InlineMath(maths) | Event::DisplayMath(maths) => {
                self.write(style, Some(Tone::Code), &super::maths::plain(&maths))
            }
            Event::SoftBreak => self.text.push(' '),
            Event::HardBreak => self.text.push('\n'),
            Event::Start(tag) => self.start(style, tag),
            Event::End(tag) => self.end(style, tag),
            _ => {}
        }
    }

    fn start(&mut self, style: Style, tag: Tag) {
        match tag {
            Tag::Strong | Tag::Emphasis | Tag::Heading { .. } => self.tones.push(Tone::Strong),
            Tag::Table(alignments) => {
                self.flush(style);
                self.alignments = alignments;
            }
            Tag::TableHead => {
                self.tones.push(Tone::Strong);
                self.rows.push(Vec::new());
            }
            Tag::TableRow => self.rows.push(Vec::new()),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self.links.push(dest_url.into_string()),
            Tag::BlockQuote(_) => self.quotes += 1,
            Tag::CodeBlock(_) => {
                self.flush(style);
                self.is_code = true;
            }
            Tag::List(first) => {
                self.flush(style);
                self.lists.push(first);
            }
            Tag::Item => {
                self.bullet = match self.lists.last_mut() {
                    Some(Some(number)) => format!("{}. ", std::mem::replace(number, *number + 1)),
                    _ => "- ".into(),
                }
            }
            _ => {}
        }
    }

    fn end(&mut self, style: Style, tag: TagEnd) {
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Heading(_) | TagEnd::TableHead => drop(self.tones.pop()),
            TagEnd::Link | TagEnd::Image => {
                let address = self.links.pop().unwrap_or_default();
                self.write(style, Some(Tone::Faint), &format!(" ({address})"));
            }
            TagEnd::BlockQuote(_) => self.quotes -= 1,
            TagEnd::CodeBlock => self.is_code = false,
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                self.rows.last_mut().into_iter().for_each(|row| row.push(std::mem::take(&mut self.text)))
            }
            TagEnd::Table => self.done += &table(style, &self.alignments, std::mem::take(&mut self.rows)),
            _ => {}
        }
        let ends_block = matches!(
            tag,
            TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::CodeBlock
                | TagEnd::List(_)
                | TagEnd::Table
                | TagEnd::HtmlBlock
        );
        if ends_block || tag == TagEnd::Item {
            self.flush(style);
        }
        if ends_block && self.lists.is_empty() && !self.done.ends_with("\n\n") {
            self.done.push('\n');
        }
    }

    fn write(&mut self, style: Style, tone: Option<Tone>, text: &str) {
        let text = style::line(&text.replace(['\n', '\t'], " "));
        self.text += &tone.map_or(text.clone(), |tone| style.paint(tone, &text));
    }

    fn flush(&mut self, style: Style) {
        let text = std::mem::take(&mut self.text);
        if !text.is_empty() {
            let depth = self.lists.len() - usize::from(!self.bullet.is_empty() && !self.lists.is_empty());
            let lead = format!(
                "{}{}{}",
                "> ".repeat(self.quotes.min(8)),
                "  ".repeat(depth.min(8)),
                std::mem::take(&mut self.bullet)
            );
            self.done += &style.wrap(&lead, &text);
        }
    }
}

/// Cells wrap, so that no column is lost on a narrow terminal.
fn table(style: Style, alignments: &[Alignment], rows: Vec<Vec<String>>) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(presets::NOTHING).set_content_arrangement(ContentArrangement::Dynamic);
    table.set_width(style.width as u16).add_rows(rows);
    for (column, alignment) in table.column_iter_mut().zip(alignments) {
        column.set_padding((2, 0)).set_cell_alignment(match alignment {
            Alignment::None | Alignment::Left => CellAlignment::Left,
            Alignment::Center => CellAlignment::Center,
            Alignment::Right => CellAlignment::Right,
        });
    }
    table.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tables_columns_line_up() {
        let markdown = "| Move | Cost |\n| --- | --: |\n| `up` | 1 |\n| 日本語 | 12000 |\n| |\n\nAfter.";
        let lines = ["  Move     Cost", "  `up`        1", "  日本語  12000", "", "After.\n"];
        assert_eq!(render(Style::new(false, 40), markdown), lines.join("\n"));
    }

    #[test]
    fn lays_out_paragraphs_lists_and_code() {
        let markdown = "Walk **right** or\ndown until the very last cell, $n \\le 5$.\n\n1. one\n   - inner\n2. `two`\n\n```\nlet x;\n```\n\x1b[2J";
        insta::assert_snapshot!(render(Style::new(false, 30), markdown), @r"
        Walk right or down until the
        very last cell, n ≤ 5.

        1. one
          - inner
        2. `two`

            let x;

        \u{1b}[2J
        ");
    }
}
