//! Problems that read stdin and write stdout.

use std::sync::Arc;

use super::signature::{Kind, Param, Signature};
use super::types::{Choice, Type};
use super::value::{Input, Value};

/// A test's input or answer. A large one stays on disk, and is only ever streamed.
#[derive(Debug, Clone, PartialEq)]
pub enum Stream {
    Text(String),
    /// One of the problem's files.
    File(String),
}

impl Stream {
    pub fn signature() -> Signature {
        let variants = ["Text", "File"].map(|name| (name.into(), vec![Type::String])).into();
        let ty = Type::Choice(Arc::new(Choice { name: "Stream", variants }));
        let params = vec![Param::owned("stdin", ty.clone()), Param::owned("flags", Type::String)];
        Signature { kind: Kind::Streams, params, output: ty }
    }

    /// An input carries the flags under which its output is compared.
    pub fn into_input(self, flags: &str) -> Input {
        vec![self.into_value(), Value::Text(flags.into())]
    }

    pub fn into_value(self) -> Value {
        match self {
            Self::Text(text) => Value::of_variant(0, [Value::Text(text)]),
            Self::File(name) => Value::of_variant(1, [Value::Text(name)]),
        }
    }

    pub fn of(value: &Value) -> Self {
        match value.variant() {
            Some((1, [Value::Text(name)])) => Self::File(name.clone()),
            Some((_, [Value::Text(text)])) => Self::Text(text.clone()),
            _ => Self::Text(String::new()),
        }
    }

    pub fn present(value: &Value) -> Value {
        Value::Text(match Self::of(value) {
            Self::Text(text) => text,
            Self::File(name) => format!("(the file {name})"),
        })
    }
}

/// The flags of the ICPC default output validator.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct TokenRules {
    pub case_sensitive: bool,
    pub space_change_sensitive: bool,
    pub absolute_tolerance: Option<f64>,
    pub relative_tolerance: Option<f64>,
}

impl std::str::FromStr for TokenRules {
    type Err = String;

    fn from_str(flags: &str) -> Result<Self, String> {
        let (mut rules, mut words) = (Self::default(), flags.split_whitespace());
        while let Some(flag) = words.next() {
            let mut tolerance = || {
                let number = words.next().and_then(|number| number.parse().ok()).filter(|number: &f64| *number >= 0.0);
                number.map(Some).ok_or_else(|| format!("`{flag}` needs a number after it"))
            };
            match flag {
                "case_sensitive" => rules.case_sensitive = true,
                "space_change_sensitive" => rules.space_change_sensitive = true,
                "float_absolute_tolerance" => rules.absolute_tolerance = tolerance()?,
                "float_relative_tolerance" => rules.relative_tolerance = tolerance()?,
                "float_tolerance" => [rules.absolute_tolerance, rules.relative_tolerance] = [tolerance()?; 2],
                _ => return Err(format!("`{flag}` is not a flag of the default comparison")),
            }
        }
        Ok(rules)
    }
}
