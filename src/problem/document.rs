//! A view of parsed TOML that keeps every value's place, and a list of the faults found in it.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::model::diagnostic::Diagnostic;
use crate::model::names;
use crate::model::notation;
use crate::model::value::Value;

pub type Item<'a> = &'a Spanned<DeValue<'a>>;

#[derive(Default)]
pub struct Faults(pub Vec<Diagnostic>);

impl Faults {
    pub fn add(&mut self, span: impl Into<Option<Range<usize>>>, message: impl Into<String>, help: impl Into<String>) {
        self.0.push(Diagnostic::new(message, span.into(), help));
    }
}

/// The getters give `None` for a value of the wrong kind, which the shape check has already reported.
#[derive(Clone)]
pub struct Table<'a> {
    pub entries: &'a DeTable<'a>,
    /// `None` for the whole file.
    pub span: Option<Range<usize>>,
}

impl<'a> Table<'a> {
    pub fn of(item: Item<'a>) -> Option<Self> {
        Some(Self { entries: item.get_ref().as_table()?, span: Some(item.span()) })
    }

    pub fn get(&self, key: &str) -> Option<Item<'a>> {
        self.entries.get(key)
    }

    /// Where a key's value is, or else the table.
    pub fn span_of(&self, key: &str) -> Option<Range<usize>> {
        self.get(key).map(Spanned::span).or(self.span.clone())
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.get(key)?.get_ref().as_str().map(str::to_owned)
    }

    pub fn texts(&self, key: &str) -> Vec<String> {
        self.list(key).iter().filter_map(|item| item.get_ref().as_str().map(str::to_owned)).collect()
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        self.get(key)?.get_ref().as_bool()
    }

    pub fn integer<T: TryFrom<i128>>(&self, key: &str) -> Option<T> {
        match to_value(self.get(key)?) {
            Ok(Value::Int(number)) => number.try_into().ok(),
            _ => None,
        }
    }

    pub fn fraction(&self, key: &str) -> Option<f64> {
        match to_value(self.get(key)?) {
            Ok(Value::Float(number)) => Some(number),
            Ok(Value::Int(number)) => Some(number as f64),
            _ => None,
        }
    }

    /// How many levels a flag or a number stands for.
    pub fn level(&self, key: &str) -> usize {
        self.flag(key).map(usize::from).or_else(|| self.integer(key)).unwrap_or(0)
    }

    pub fn one_of(&self, key: &str, choices: &[&str]) -> Option<usize> {
        names::position(&scalar_text(self.get(key)?)?, choices)
    }

    /// An array's items, or the one value that stands in its place.
    pub fn list(&self, key: &str) -> &'a [Spanned<DeValue<'a>>] {
        match self.get(key) {
            Some(item) => item.get_ref().as_array().map_or(std::slice::from_ref(item), |array| array),
            None => &[],
        }
    }

    pub fn table(&self, key: &str) -> Option<Self> {
        Self::of(self.get(key)?)
    }

    pub fn tables(&self, key: &str) -> Vec<Self> {
        self.list(key).iter().filter_map(Self::of).collect()
    }
}

/// A string, or a number as it would be written in one.
pub fn scalar_text(item: Item) -> Option<String> {
    match item.get_ref() {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(_) | DeValue::Float(_) => to_value(item).ok().map(|number| number.to_string()),
        _ => None,
    }
}

pub fn to_value(item: Item) -> Result<Value, String> {
    match item.get_ref() {
        DeValue::String(text) => Ok(Value::Text(text.to_string())),
        DeValue::Boolean(flag) => Ok(Value::Bool(*flag)),
        DeValue::Integer(number) if number.radix() == 10 => notation::number(number.as_str()),
        DeValue::Integer(number) => {
            i128::from_str_radix(number.as_str(), number.radix()).map(Value::Int).map_err(|error| error.to_string())
        }
        DeValue::Float(number) => number.as_str().parse().map(Value::Float).map_err(|_| "a float is malformed".into()),
        DeValue::Array(items) => items.iter().map(to_value).collect::<Result<_, _>>().map(Value::List),
        other => Err(format!("a {} cannot be a test's value", other.type_str())),
    }
}
