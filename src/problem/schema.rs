//! The JSON Schema of `problem.toml`, in draft 7 because editors read old drafts.

use serde_json::{Map, Value, json};

use super::keys::{Key, Kind, PROBLEM, RULES};

/// Its name in `problems/`, where each `problem.toml` points to it.
pub const SCHEMA_FILE: &str = "problem.schema.json";

pub fn schema() -> String {
    let mut schema = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": "A Gauntlet problem" });
    merge(&mut schema, table(PROBLEM));
    format!("{schema:#}\n")
}

fn merge(schema: &mut Value, more: Value) {
    if let (Some(schema), Value::Object(more)) = (schema.as_object_mut(), more) {
        schema.extend(more);
    }
}

fn table(keys: &[Key]) -> Value {
    let properties: Map<_, _> = keys.iter().map(|key| (key.name.into(), property(key))).collect();
    let required: Vec<_> = keys.iter().filter(|key| key.required).map(|key| key.name).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

fn property(key: &Key) -> Value {
    let range = ["string", "number"];
    let mut property = json!({ "description": key.doc });
    let kind = match key.kind {
        Kind::Text => json!({ "type": "string" }),
        Kind::Texts => json!({ "type": "array", "items": { "type": "string" } }),
        Kind::Flag => json!({ "type": "boolean" }),
        Kind::Integer(low, high) => json!({ "type": "integer", "minimum": low, "maximum": high }),
        Kind::Fraction => json!({ "type": "number", "minimum": 0, "maximum": 1 }),
        Kind::OneOf(choices) => {
            let numbers = choices.iter().filter_map(|choice| choice.parse::<u64>().ok().map(Value::from));
            json!({ "enum": choices.iter().copied().map(Value::from).chain(numbers).collect::<Vec<_>>() })
        }
        Kind::Ranges => json!({ "anyOf": [{ "type": range }, { "type": "array", "items": { "type": range } }] }),
        Kind::Level => json!({ "type": ["boolean", "integer"] }),
        Kind::Value => json!({}),
        Kind::Table(keys) => table(keys),
        Kind::Tables(keys) => json!({ "type": "array", "items": table(keys) }),
        Kind::Constraints => json!({ "type": "object", "additionalProperties": table(RULES) }),
    };
    merge(&mut property, kind);
    property
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_committed_schema_is_current() {
        let committed = std::fs::read_to_string(format!("{}/problems/{SCHEMA_FILE}", env!("CARGO_MANIFEST_DIR")));
        assert!(committed.unwrap() == schema(), "run `cargo run -- schema > problems/{SCHEMA_FILE}`");
    }
}
