//! A CSV file as a spreadsheet saved it, which can be written back with some cells changed and no other byte.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::InputError;
use crate::disk::text::{self, Legacy, Saved};
use crate::model::limits::MIB;

const MAX_BYTES: u64 = 32 * MIB;
const MAX_ROWS: usize = 100_000;
/// A title or a few notes may stand above the header.
const MAX_ROWS_ABOVE_HEADER: usize = 20;

pub struct Row {
    cells: Vec<String>,
    span: Range<usize>,
}

impl Row {
    /// Without the space, or the apostrophe or `="..."`, that spreadsheets leave around text.
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).map_or("", |cell| cell.trim());
        cell.strip_prefix("=\"")
            .and_then(|cell| cell.strip_suffix('"'))
            .or(cell.strip_prefix('\'').filter(|rest| !rest.starts_with(char::is_alphabetic)))
            .unwrap_or(cell)
    }
}

pub struct Sheet {
    pub path: PathBuf,
    pub header: Vec<String>,
    pub rows: Vec<Row>,
    pub delimiter: u8,
    text: String,
    saved: Saved,
}

/// A header as it is compared: only its letters and digits, in lower case.
pub fn heading(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl Sheet {
    /// The header, and the separator, are those that give the most known headings.
    pub fn read(path: &Path, is_known: impl Fn(&str) -> bool) -> Result<Self, InputError> {
        let bytes = text::read_bytes(path, MAX_BYTES).map_err(|error| InputError::new(path, error))?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(InputError::new(path, "it is a workbook; save it as CSV"));
        }
        let (text, saved) =
            text::decode_exactly(&bytes, Legacy::Windows1252).map_err(|error| InputError::new(path, error))?;
        let candidates = b"|\t;,".iter().flat_map(|delimiter| {
            let top = rows(&text, *delimiter).take(MAX_ROWS_ABOVE_HEADER).enumerate();
            top.map(|(at, row)| {
                (
                    row.cells.iter().filter(|cell| is_known(&heading(cell))).count(),
                    row.cells.len(),
                    std::cmp::Reverse(at),
                    *delimiter,
                )
            })
            .collect::<Vec<_>>()
        });
        let (_, _, header_at, delimiter) = candidates.max().ok_or_else(|| InputError::new(path, "it is empty"))?;
        let mut rows = rows(&text, delimiter).skip(header_at.0);
        let header = rows.next().map(|row| row.cells).unwrap_or_default();
        let rows: Vec<_> = rows.take(MAX_ROWS + 1).collect();
        if rows.len() > MAX_ROWS {
            return Err(InputError::new(path, format!("it has more than the limit of {MAX_ROWS} rows")));
        }
        Ok(Self { path: path.into(), header, rows, delimiter, text, saved })
    }

    /// The column of the first of these headings that there is.
    pub fn column(&self, headings: &[&str]) -> Option<usize> {
        headings.iter().find_map(|wanted| self.header.iter().position(|cell| heading(cell) == *wanted))
    }

    /// The file, with a column's cell replaced in some rows.
    pub fn with_cells(&self, column: usize, cells: &BTreeMap<usize, String>) -> Vec<u8> {
        let mut text = self.text.clone();
        for (row, cell) in cells.iter().rev() {
            let span = &self.rows[*row].span;
            let line = self.text[span.clone()].trim_end_matches(['\r', '\n']);
            let ends = cell_ends(line, self.delimiter);
            let cell = if cell.contains(char::from(self.delimiter)) { format!("\"{cell}\"") } else { cell.clone() };
            match ends.get(column) {
                Some(end) => text.replace_range(
                    span.start + column.checked_sub(1).map_or(0, |before| ends[before] + 1)..span.start + end,
                    &cell,
                ),
                None => text.insert_str(
                    span.start + line.len(),
                    &(char::from(self.delimiter).to_string().repeat(column + 1 - ends.len()) + &cell),
                ),
            }
        }
        self.saved.encode(&text)
    }
}

/// As in the reader, a quote is special only in a cell that starts with one.
fn cell_ends(line: &str, delimiter: u8) -> Vec<usize> {
    let (mut ends, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, byte) in line.bytes().enumerate() {
        if byte == b'"' && line.as_bytes()[start] == b'"' {
            is_quoted = !is_quoted;
        } else if byte == delimiter && !is_quoted {
            ends.push(at);
            start = at + 1;
        }
    }
    ends.push(line.len());
    ends
}

fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
    let all = std::iter::from_fn(move || {
        let (start, mut record) = (reader.position().byte() as usize, csv::StringRecord::new());
        reader.read_record(&mut record).ok().filter(|has_read| *has_read)?;
        let line = text.get(start..reader.position().byte() as usize)?;
        let span = start + (line.len() - line.trim_start_matches(['\r', '\n']).len())..start + line.len();
        Some(Row { cells: record.iter().map(str::to_owned).collect(), span })
    });
    all.filter(|row| row.cells.iter().any(|cell| !cell.trim().is_empty()))
}
