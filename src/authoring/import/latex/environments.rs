//! Lists, tables, code and the other `\begin` blocks.

use super::scanner::{Scanner, split};
use super::{Converter, VERBATIM, block, display_maths, fence};

const MAX_COLUMN_SPAN: usize = 50;

impl Converter<'_> {
    pub(super) fn environment(&mut self, scanner: &mut Scanner) -> String {
        let name = scanner.argument();
        let end = format!("\\end{{{name}}}");
        if VERBATIM.contains(&name) {
            let body = scanner.verbatim_until(&end);
            return if name == "comment" { String::new() } else { code(body) };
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
            _ => drop(body.optional()),
        }
        match name {
            "itemize" | "description" => self.list(body.rest, false),
            "enumerate" => self.list(body.rest, true),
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

    fn list(&mut self, body: &str, is_numbered: bool) -> String {
        let mut items = Vec::new();
        for (number, item) in split(body, "\\item").into_iter().enumerate().skip(1) {
            let mut item = Scanner { rest: item };
            let label = item.optional().map(|label| self.wrapped(label, "**") + " ").unwrap_or_default();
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

pub fn quote(text: &str) -> String {
    block(&text.trim().lines().map(|line| format!("> {line}").trim_end().to_owned()).collect::<Vec<_>>().join("\n"))
}

fn code(body: &str) -> String {
    // Options stand on the line of `\begin`.
    let has_options = body.starts_with(['[', '{']);
    let body = body
        .split_once('\n')
        .filter(|(first, _)| has_options || first.trim().is_empty())
        .map_or(body, |(_, rest)| rest);
    let fence = fence(body, 3);
    block(&format!("{fence}\n{}\n{fence}", body.trim_end()))
}
