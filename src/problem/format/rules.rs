//! The keys of one parameter under `[constraints]`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::{Level, PerParameter, Placed, Ranges, Texts};

#[derive(Clone, Deserialize, JsonSchema)]
pub struct Rules {
    /// A range, such as "1..=200", or one per level of nesting. Strings count characters, and trees nodes.
    pub len: Option<Placed<Ranges>>,
    /// One range for every number, or one per position in the innermost row or tuple.
    pub values: Option<Placed<Ranges>>,
    /// The characters allowed, such as "a-z0-9_". Without it, a-z are generated.
    pub alphabet: Option<Placed<String>>,
    /// Ascending, with ties; or a binary search tree. A number names an inner level.
    pub sorted: Option<Placed<Level>>,
    /// No element comes twice. A number names an inner level.
    pub distinct: Option<Placed<Level>>,
    /// Whether rows may differ in length. By default only vectors may not.
    pub ragged: Option<bool>,
    /// A relation within each row, such as "a <= b". Its numbers are a, b, c, or a struct's fields.
    pub row: Option<Placed<Texts>>,
    /// A relation between parameters, such as "dst != src".
    #[serde(rename = "where")]
    pub conditions: Option<Placed<Texts>>,
    /// Another parameter that holds this one, or its elements.
    pub among: Option<Placed<String>>,
    /// Of a range, such as "1..=n", or of another parameter.
    pub permutation: Option<Placed<String>>,
    /// Makes this a list of edges between these nodes, such as "0..n". `values` gives their weights.
    pub nodes: Option<Placed<String>>,
    /// What the edges form: any of "tree", "dag", "connected", "simple" and "directed".
    pub graph: Option<Placed<Texts>>,
    /// Rules for a struct's fields, or a map's `key` and `value`.
    #[schemars(with = "Option<PerParameter<FieldKeys>>")]
    pub fields: Option<PerParameter<Rules>>,
}

/// The keys of `Rules` that a field can have. The schema turns the others away.
#[derive(JsonSchema)]
#[expect(dead_code)]
struct FieldKeys {
    /// As for a parameter.
    len: Option<Ranges>,
    /// As for a parameter.
    values: Option<Ranges>,
    /// As for a parameter.
    alphabet: Option<String>,
    /// As for a parameter.
    sorted: Option<Level>,
    /// As for a parameter.
    distinct: Option<Level>,
    /// As for a parameter.
    ragged: Option<bool>,
}
