//! Checks that a table has the right keys, with values of the right kinds.

use super::document::{Faults, Table, scalar_text};
use super::keys::{Key, Kind, PROBLEM, RULES};
use crate::model::names;

pub fn check(table: &Table, keys: &[Key], faults: &mut Faults) {
    let known: Vec<_> = keys.iter().map(|key| key.name).collect();
    let mut misspelt = Vec::new();
    for name in table.entries.keys() {
        let written = name.get_ref().as_ref();
        if let Some(key) = keys.iter().find(|key| key.name == written) {
            check_value(table, key, faults);
            continue;
        }
        let help = if table.span.is_some() && PROBLEM.iter().any(|key| key.name == written) {
            "it belongs to the problem itself: move it above the first [table]".into()
        } else {
            misspelt.extend(names::nearest(written, known.iter().copied()));
            names::suggest(written, &known)
        };
        faults.add(name.span(), format!("unknown key `{written}`"), help);
    }
    for key in keys.iter().filter(|key| key.required && table.get(key.name).is_none() && !misspelt.contains(&key.name))
    {
        faults.add(
            table.span.clone(),
            format!("`{}` is missing", key.name),
            format!("add `{} = \"...\"`. {}", key.name, key.doc),
        );
    }
}

fn check_value(table: &Table, key: &Key, faults: &mut Faults) {
    let (name, items) = (key.name, table.list(key.name));
    let is_array = table.get(name).is_some_and(|item| item.get_ref().is_array());
    let (fits, wanted) = match key.kind {
        Kind::Text => {
            (table.text(name).is_some_and(|text| !key.required || !text.trim().is_empty()), "text in quotes".into())
        }
        Kind::Texts => (table.texts(name).len() == items.len(), "an array of strings".into()),
        Kind::Flag => (table.flag(name).is_some(), "`true` or `false`, without quotes".into()),
        Kind::Integer(1, 1) => (table.integer(name) == Some(1), "1; for a later format, update gauntlet".into()),
        Kind::Integer(low, high) => (
            table.integer(name).is_some_and(|number| (low..=high).contains(&number)),
            format!("a whole number from {} to {}", names::grouped(low.into()), names::grouped(high.into())),
        ),
        Kind::Fraction => {
            (table.fraction(name).is_some_and(|number| (0.0..=1.0).contains(&number)), "a number from 0 to 1".into())
        }
        Kind::OneOf(choices) => (table.one_of(name, choices).is_some(), format!("one of {}", names::quoted(choices))),
        Kind::Ranges => {
            (items.iter().all(|item| scalar_text(item).is_some()), "a range in quotes, or an array of them".into())
        }
        Kind::Level => {
            (table.flag(name).is_some() || table.integer::<u8>(name).is_some(), "`true`, `false` or a level".into())
        }
        Kind::Value => (true, String::new()),
        Kind::Table(keys) => {
            (table.table(name).map(|inner| check(&inner, keys, faults)).is_some(), format!("a table, [{name}]"))
        }
        Kind::Tables(keys) => {
            table.tables(name).iter().for_each(|inner| check(inner, keys, faults));
            (is_array && table.tables(name).len() == items.len(), format!("tables with double brackets, [[{name}]]"))
        }
        Kind::Constraints => {
            (table.table(name).map(|inner| check_constraints(&inner, faults)).is_some(), "a table".into())
        }
    };
    if !fits {
        faults.add(table.span_of(name), format!("`{name}` must be {wanted}"), key.doc);
    }
}

fn check_constraints(table: &Table, faults: &mut Faults) {
    for (name, item) in table.entries {
        match Table::of(item) {
            Some(rules) => check(&rules, RULES, faults),
            None => {
                let help = format!("write `{} = {{ values = \"1..=100\" }}`, or `len` for a length", name.get_ref());
                faults.add(item.span(), "a parameter's constraints must be a table", help);
            }
        }
    }
}
