//! The pieces of a `problem.toml`. Keys with nothing to say are left out.

use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::problem::SCHEMA_FILE;

pub fn document(root: Table) -> String {
    format!("#:schema ../{SCHEMA_FILE}\n{}", DocumentMut::from(root))
}

pub fn table(entries: impl IntoIterator<Item = (&'static str, Item)>) -> Table {
    entries.into_iter().filter(|(_, item)| !item.is_none()).collect()
}

pub fn section(table: Table) -> Item {
    if table.is_empty() { Item::None } else { Item::Table(table) }
}

pub fn tables(tables: impl IntoIterator<Item = Table>) -> Item {
    Some(ArrayOfTables::from_iter(tables)).filter(|tables| !tables.is_empty()).map_or(Item::None, Item::ArrayOfTables)
}

pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> Item {
    let array: Array = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    if array.is_empty() { Item::None } else { value(array) }
}

pub fn text(text: &str) -> Item {
    if text.is_empty() { Item::None } else { value(text) }
}

pub fn optional(given: Option<impl Into<toml_edit::Value>>) -> Item {
    given.map_or(Item::None, value)
}

pub fn switch(is_on: bool) -> Item {
    optional(is_on.then_some(true))
}

pub fn number(number: u64) -> Item {
    value(i64::try_from(number).unwrap_or(i64::MAX))
}
