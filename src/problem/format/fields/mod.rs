//! The kinds of value that keys take, beyond TOML's own.

#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess};
use toml::Spanned;

use crate::model::diagnostic::Span;
use crate::model::value::Value;

/// A value that remembers where it was written.
#[derive(Clone, Default, serde::Deserialize, JsonSchema)]
#[serde(from = "Spanned<T>")]
#[schemars(with = "T")]
pub struct Placed<T> {
    pub value: T,
    span: Span,
}

impl<T> Placed<T> {
    /// A default, which is written nowhere.
    pub fn unplaced(value: T) -> Self {
        Self { value, span: None }
    }

    pub fn span(&self) -> Span {
        self.span.clone()
    }
}

impl<T> From<Spanned<T>> for Placed<T> {
    fn from(spanned: Spanned<T>) -> Self {
        Self { span: Some(spanned.span()), value: spanned.into_inner() }
    }
}

impl<T> std::ops::Deref for Placed<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

#[derive(Clone, serde::Deserialize, JsonSchema)]
#[schemars(with = "BTreeMap<String, T>")]
pub struct PerParameter<T>(pub BTreeMap<Spanned<String>, T>);

/// A range, or an array of them.
#[derive(Clone, serde::Deserialize)]
pub struct Ranges(pub Vec<Placed<String>>);

/// A text, or an array of them.
#[derive(Clone, serde::Deserialize)]
pub struct Texts(pub Vec<String>);

#[derive(Clone, Copy, serde::Deserialize)]
#[serde(untagged)]
pub enum Level {
    Outermost(bool),
    Numbered(u8),
}

impl Level {
    /// Counted from 1, with 0 for none.
    pub fn number(self) -> usize {
        match self {
            Self::Outermost(is_set) => is_set.into(),
            Self::Numbered(level) => level.into(),
        }
    }
}

/// A year, with or without quotes.
#[derive(serde::Deserialize)]
pub struct Edition(pub String);

/// A test's input or answer, not yet checked against its type.
pub enum Written {
    Plain(Value),
    List(Vec<Written>),
    Table(Vec<(String, Written)>),
}

impl Written {
    pub fn text(&self) -> Option<&str> {
        if let Self::Plain(Value::Text(text)) = self { Some(text) } else { None }
    }

    pub fn to_value(&self) -> Result<Value, String> {
        // This is how the TOML parser hands over a date.
        const DATE_KEY: &str = "$__toml_private_datetime";
        let item = |item: &Self| item.to_value().map(Value::inside_toml);
        match self {
            Self::Plain(value) => Ok(value.clone()),
            Self::List(items) => items.iter().map(item).collect::<Result<_, _>>().map(Value::List),
            Self::Table(entries) if entries.iter().any(|(key, _)| key == DATE_KEY) => {
                Err("a date cannot be a test's value; put it in quotes".into())
            }
            Self::Table(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((key.clone(), item(value)?)));
                entries.collect::<Result<_, _>>().map(Value::Table)
            }
        }
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(WrittenVisitor)
    }
}

/// `toml::Value` would do, but for integers past 64 bits.
struct WrittenVisitor;

macro_rules! visit_plain {
    ($($method:ident($ty:ty) => $value:expr,)*) => {$(
        fn $method<E: de::Error>(self, plain: $ty) -> Result<Written, E> {
            Ok(Written::Plain($value(plain.into())))
        }
    )*};
}

impl<'de> de::Visitor<'de> for WrittenVisitor {
    type Value = Written;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a test's value")
    }

    visit_plain! {
        visit_bool(bool) => Value::Bool,
        visit_i64(i64) => Value::Int,
        visit_u64(u64) => Value::Int,
        visit_i128(i128) => Value::Int,
        visit_u128(u128) => Value::Huge,
        visit_f64(f64) => Value::Float,
        visit_str(&str) => Value::Text,
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Written, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items)).map(Written::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Written, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Written::Table)
    }
}

macro_rules! schemas {
    ($($ty:ident => $schema:tt,)*) => {$(
        impl JsonSchema for $ty {
            fn schema_name() -> Cow<'static, str> {
                stringify!($ty).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

schemas! {
    Ranges => { "type": ["string", "number", "array"], "items": { "type": ["string", "number"] } },
    Texts => { "type": ["string", "array"], "items": { "type": "string" } },
    Level => { "type": ["boolean", "integer"] },
    Edition => { "enum": [2018, 2021, 2024, "2018", "2021", "2024"] },
    Written => { "description": "" },
}
