//! Reads a package's YAML.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, DeserializeOwned, Deserializer, MapAccess, SeqAccess};

use crate::import::error::{Error, refusal};

/// An empty file gives the defaults.
pub fn parse<T: DeserializeOwned + Default>(path: &str, text: &str) -> Result<T, Error> {
    let mut options = serde_saphyr::Options::default();
    // `no` is Norwegian and `n` is a constant.
    options.strict_booleans = true;
    options.duplicate_keys = serde_saphyr::DuplicateKeyPolicy::LastWins;
    options.with_snippet = false;
    let parsed = serde_saphyr::from_str_with_options::<Option<T>>(text, options);
    parsed.map(Option::unwrap_or_default).map_err(|cause| refusal(path, cause, "Correct that file"))
}

/// A value that packages write in several shapes. Unlike an untagged enum, it keeps the spelling of a list's numbers.
#[derive(Clone)]
pub enum Node {
    One(String),
    List(Vec<String>),
    Map(BTreeMap<String, Node>),
}

impl Node {
    pub fn items(&self) -> Vec<String> {
        match self {
            Self::One(item) => vec![item.clone()],
            Self::List(items) => items.clone(),
            Self::Map(entries) => entries.keys().cloned().collect(),
        }
    }

    /// A value that stands alone is split at its spaces.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::One(item) => item.split_whitespace().map(str::to_owned).collect(),
            _ => self.items(),
        }
    }

    pub fn text(&self) -> String {
        self.items().join(" ")
    }
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! visit_as_written {
    ($($method:ident($ty:ty)),*) => {$(
        fn $method<E: de::Error>(self, plain: $ty) -> Result<Node, E> {
            Ok(Node::One(format!("{plain:?}")))
        }
    )*};
}

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("text, or a list or a map of it")
    }

    visit_as_written!(
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_i128(i128),
        visit_u128(u128),
        visit_f64(f64)
    );

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Node, E> {
        Ok(Node::One(text.into()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Node, E> {
        Ok(Node::One(String::new()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Node, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<Node, A::Error> {
        BTreeMap::deserialize(MapAccessDeserializer::new(entries)).map(Node::Map)
    }
}
