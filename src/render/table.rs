//! Borderless tables that shed their least important columns on a narrow terminal.

use comfy_table::{CellAlignment, ContentArrangement, presets};
use textwrap::core::display_width;

use super::style::{Style, Tone};

const GAP: usize = 2;

#[derive(Clone, Copy)]
pub struct Column {
    title: &'static str,
    is_number: bool,
    /// Columns with the highest are dropped first; those with 0 stay.
    expendable: u8,
}

impl Column {
    pub const fn text(title: &'static str) -> Self {
        Self { title, is_number: false, expendable: 0 }
    }

    pub const fn number(title: &'static str) -> Self {
        Self { title, is_number: true, expendable: 0 }
    }

    pub const fn expendable(self, rank: u8) -> Self {
        Self { expendable: rank, ..self }
    }
}

/// Cells must already be safe to print. Empty columns are left out, and so is a header with no titles.
pub fn table(style: Style, columns: &[Column], rows: &[Vec<String>]) -> String {
    let widest = |index: usize| rows.iter().map(|row| display_width(&row[index])).max().unwrap_or(0);
    let mut shown: Vec<(usize, usize)> =
        (0..columns.len()).map(|index| (index, widest(index))).filter(|(_, width)| *width > 0).collect();
    let total = |shown: &[(usize, usize)]| {
        shown.iter().map(|(index, width)| columns[*index].title.len().max(*width) + GAP).sum::<usize>()
    };
    while total(&shown) > style.width + GAP {
        let droppable = (0..shown.len()).filter(|at| columns[shown[*at].0].expendable > 0);
        let Some(at) = droppable.max_by_key(|at| columns[shown[*at].0].expendable) else { break };
        shown.remove(at);
    }
    let mut table = comfy_table::Table::new();
    table
        .load_style(presets::NOTHING)
        .set_content_arrangement(ContentArrangement::Dynamic)
        .set_width((style.width + GAP) as u16);
    if columns.iter().any(|column| !column.title.is_empty()) {
        table.set_header(shown.iter().map(|(index, _)| style.paint(Tone::Faint, columns[*index].title)));
    }
    table.add_rows(rows.iter().map(|row| shown.iter().map(|(index, _)| row[*index].as_str()).collect::<Vec<_>>()));
    for (column, (index, _)) in table.column_iter_mut().zip(&shown) {
        column.set_padding((0, GAP as u16));
        column.set_cell_alignment(if columns[*index].is_number { CellAlignment::Right } else { CellAlignment::Left });
    }
    table.lines().map(|line| format!("{}\n", line.trim_end())).collect()
}

/// One table whose rows stand under headings, so that the columns of all sections line up.
pub fn sections(style: Style, columns: &[Column], sections: Vec<(String, Vec<Vec<String>>)>) -> String {
    let (headings, rows): (Vec<_>, Vec<_>) = sections.into_iter().unzip();
    // An empty row keeps each heading's place.
    let rows = rows.into_iter().flat_map(|rows| [vec![String::new(); columns.len()]].into_iter().chain(rows));
    let mut headings = headings.into_iter();
    let line = |line: &str| match line {
        "" => format!("\n{}", style.wrap("", &headings.next().unwrap_or_default())),
        line => format!("  {line}\n"),
    };
    table(style.narrower(2), columns, &rows.collect::<Vec<_>>()).lines().map(line).collect()
}
