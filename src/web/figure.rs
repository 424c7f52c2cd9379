//! Values laid out for drawing: a grid as a grid, a tree as a tree, a list as a chain.
//!
//! Numbers leave as text, because JavaScript would round the large ones.
#![warn(clippy::wildcard_enum_match_arm)]

use serde::Serialize;

use crate::compare::is_close;
use crate::model::tree::Tree;
use crate::model::types::{Shape, Type};
use crate::model::value::Value;
use crate::problem::FunctionTask;
use crate::render::dialogue::{self, Turn};
use crate::render::failure::Contrast;
use crate::render::{style, values};

const MAX_SIDE: usize = 16;
const MAX_CELL: usize = 24;
const MAX_NODES: usize = 40;
const MAX_TEXT: usize = 600;
const MAX_LINES: usize = 200;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Figure {
    /// With carets to put under it.
    Text {
        text: String,
        pointer: Option<String>,
    },
    /// Part of a program's input or output, and how many lines are left out around it. A transcript has its turns too.
    Lines {
        lines: Vec<Cell>,
        before: usize,
        after: usize,
        turns: Option<Vec<Turn>>,
    },
    Grid {
        rows: Vec<Vec<Cell>>,
    },
    Chain {
        cells: Vec<Cell>,
    },
    Tree {
        nodes: Vec<Node>,
        text: String,
    },
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cell {
    text: String,
    differs: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Node {
    #[serde(flatten)]
    cell: Cell,
    column: usize,
    depth: usize,
    parent: Option<usize>,
}

/// The value to hold another against, and the error that is allowed.
type Against<'a> = Option<(&'a Value, f64)>;

impl Figure {
    pub fn of(value: &Value, ty: Option<&Type>) -> Self {
        Self::drawn(value, ty, None)
            .unwrap_or_else(|| Self::Text { text: values::one_line(value, MAX_TEXT), pointer: None })
    }

    /// Expected and actual, with their differences marked. What is too large to draw is shown as the terminal would.
    pub fn contrasted(contrast: &Contrast, task: &FunctionTask) -> [Self; 2] {
        let ([expected, actual], ty) = (&contrast.answers, Some(&task.signature().output));
        let against = |other| task.checker.is_none().then_some((other, task.comparison.tolerance));
        match Self::drawn(expected, ty, against(actual)).zip(Self::drawn(actual, ty, against(expected))) {
            Some(figures) => figures.into(),
            None => [
                Self::Text { text: contrast.diff.expected.clone(), pointer: None },
                Self::Text { text: contrast.diff.actual.clone(), pointer: contrast.diff.pointer.clone() },
            ],
        }
    }

    /// The middle of a long one is left out. Text that is no transcript is shown as it is.
    pub fn dialogue(transcript: &str) -> Self {
        let cut = |turn: Turn| Turn { text: style::cut(&turn.text, MAX_TEXT), ..turn };
        let turns = dialogue::turns(transcript).map(|turns| dialogue::shortened(turns, MAX_LINES));
        Self::lines_with(transcript, turns.map(|turns| turns.into_iter().map(cut).collect()))
    }

    pub fn lines(text: &str) -> Self {
        Self::lines_with(text, None)
    }

    fn lines_with(text: &str, turns: Option<Vec<Turn>>) -> Self {
        let cell = |line: &str| Cell { text: style::block(&style::cut(line, MAX_TEXT)), differs: false };
        let lines: Vec<_> = text.lines().take(MAX_LINES).map(cell).collect();
        Self::Lines { after: text.lines().count() - lines.len(), lines, before: 0, turns }
    }

    /// A map, with a row for each key. Each entry is held against the other map's entry of the same key.
    fn table(entries: &[(String, Value)], ty: &Type, against: Against) -> Option<Self> {
        let key_type = ty.key()?;
        let fits = |(_, value): &(String, Value)| values::inline(value, MAX_CELL).len() <= MAX_CELL;
        if !(1..=MAX_SIDE).contains(&entries.len()) || !entries.iter().all(fits) {
            return None;
        }
        let row = |(key, value): &(String, Value)| {
            let twin = against.map(|(other, tolerance)| (other.entry(key), tolerance));
            let key = if key_type.is_textual() { values::atom(&Value::Text(key.clone())) } else { style::line(key) };
            let differs =
                twin.is_some_and(|(twin, tolerance)| twin.is_none_or(|twin| !is_close(value, twin, tolerance)));
            vec![
                Cell { text: format!("{}:", style::cut(&key, MAX_CELL)), differs: matches!(twin, Some((None, _))) },
                Cell { text: values::one_line(value, MAX_CELL), differs },
            ]
        };
        Some(Self::Grid { rows: entries.iter().map(row).collect() })
    }

    fn drawn(value: &Value, ty: Option<&Type>, against: Against) -> Option<Self> {
        if let Value::Table(entries) = value {
            return Self::table(entries, ty?, against);
        }
        let items = value.items();
        let others = || against.map_or(&[][..], |(other, _)| other.items());
        let cell = |value: &Value, other: Option<&Value>| Cell {
            text: values::one_line(value, MAX_CELL),
            differs: against.is_some_and(|(_, tolerance)| other.is_none_or(|other| !is_close(value, other, tolerance))),
        };
        let row = |items: &[Value], others: &[Value]| {
            items.iter().enumerate().map(|(at, item)| cell(item, others.get(at))).collect()
        };
        let ty = ty?.referent();
        let is_row =
            |row: &Type| matches!(row.shape(), Shape::Sequence(cell) | Shape::Array(cell, _) if cell.levels() == 0);
        match ty.shape() {
            _ if items.is_empty() => None,
            Shape::Sequence(_) if *ty == Type::List && items.len() <= MAX_NODES => {
                Some(Self::Chain { cells: row(items, others()) })
            }
            Shape::Tree if value.size() <= MAX_NODES => {
                let (tree, other) = (Tree::of(value), Tree::from_levels(others()).unwrap_or_default());
                Some(Self::Tree { nodes: place(&tree, &other, cell), text: values::one_line(value, MAX_TEXT) })
            }
            Shape::Sequence(inner) | Shape::Array(inner, _) if is_row(inner) && *inner != Type::List => {
                let columns = items[0].items().len();
                let fits = items.len() <= MAX_SIDE
                    && (1..=MAX_SIDE).contains(&columns)
                    && items.iter().all(|row| row.items().len() == columns);
                let rows = items
                    .iter()
                    .enumerate()
                    .map(|(at, own)| row(own.items(), others().get(at).map_or(&[], Value::items)));
                fits.then(|| Self::Grid { rows: rows.collect() })
            }
            Shape::Sequence(_) | Shape::Array(..) | Shape::Set(_) | Shape::Map(_) | Shape::Tree => None,
            Shape::Option(_) | Shape::Fields(_) | Shape::Variants => None,
            Shape::Bool | Shape::Char | Shape::F32 | Shape::F64 | Shape::Int(_) | Shape::Text => None,
        }
    }
}

/// Each node is held against the node at the same place in `other`. Parents come before their children.
fn place(tree: &Tree, other: &Tree, cell: impl Fn(&Value, Option<&Value>) -> Cell) -> Vec<Node> {
    let mut relatives = vec![(None, other.nodes.first()); tree.nodes.len()];
    for (index, node) in tree.nodes.iter().enumerate() {
        for (side, child) in node.children.iter().enumerate().filter_map(|(side, child)| Some((side, (*child)?))) {
            relatives[child] = (Some(index), relatives[index].1.and_then(|twin| other.nodes.get(twin.children[side]?)));
        }
    }
    let mut order: Vec<_> = tree.in_order().into_iter().enumerate().collect();
    order.sort_by_key(|(_, (index, _))| *index);
    let node = |(column, (index, depth)): (usize, (usize, usize))| {
        let (parent, twin) = relatives[index];
        Node { cell: cell(&tree.nodes[index].value, twin.map(|twin| &twin.value)), column, depth, parent }
    };
    order.into_iter().map(node).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::notation::parse;
    use crate::model::types::{Lookup, NODE_VALUE};

    #[test]
    fn a_map_is_marked_by_key_rather_than_by_position() {
        let ty = Type::map(Lookup::Hash, Type::String, NODE_VALUE.clone());
        let [own, other] = ["{a: 1, b: 2, c: 3}", "{b: 2, c: 4}"].map(|text| parse(text).unwrap());
        let Some(Figure::Grid { rows }) = Figure::drawn(&own, Some(&ty), Some((&other, 0.0))) else {
            panic!("no grid")
        };
        let marked: Vec<_> = rows.iter().flatten().filter(|cell| cell.differs).map(|cell| &cell.text).collect();
        assert_eq!(marked, ["\"a\":", "1", "3"]);
    }
}
