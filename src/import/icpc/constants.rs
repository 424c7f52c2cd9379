//! A package's named constants.

use std::collections::BTreeMap;

use super::yaml::Node;

/// By all of their names: `n`, `n.value`, and `n.words` for a variant of that name.
#[derive(Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    pub fn of(written: BTreeMap<String, Node>) -> Self {
        let mut all = BTreeMap::new();
        for (name, node) in written {
            let variants = match node {
                Node::Map(variants) => variants,
                plain => BTreeMap::from([("value".into(), plain)]),
            };
            all.extend(variants.get("value").map(|value| (name.clone(), value.text())));
            all.extend(variants.iter().map(|(variant, value)| (format!("{name}.{variant}"), value.text())));
        }
        Self(all)
    }

    /// Replaces each `{{name}}` that names one.
    pub fn substitute(&self, text: &str) -> String {
        let (mut done, mut rest) = (String::new(), text);
        while let Some(start) = rest.find("{{") {
            let after = &rest[start + 2..];
            let length =
                after.find(|it: char| !it.is_ascii_alphanumeric() && !"_.".contains(it)).unwrap_or(after.len());
            match self.0.get(&after[..length]).zip(after[length..].strip_prefix("}}")) {
                Some((value, following)) => {
                    done.extend([&rest[..start], value]);
                    rest = following;
                }
                None => {
                    done += &rest[..=start];
                    rest = &rest[start + 1..];
                }
            }
        }
        done + rest
    }
}
