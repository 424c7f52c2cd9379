//! Makes the manifest of a workspace's member stand alone.

use std::path::Path;

use toml_edit::{DocumentMut, Item, TableLike};

use crate::disk::text::{self, Legacy};
use crate::model::limits::MIB;
use crate::model::project::CARGO_MANIFEST;

const DEPENDENCIES: [&str; 3] = ["dependencies", "dev-dependencies", "build-dependencies"];

/// Writes in what the crate in `folder` inherits. The error says what cannot be taken along.
pub fn make(manifest: &mut DocumentMut, folder: &Path) -> Result<(), String> {
    let workspace = workspace_of(folder).unwrap_or_default();
    let shared = |table: &str, key: &str| {
        let item = workspace.get(table).and_then(|table| table.get(key));
        item.cloned().ok_or(format!("inherits `{key}`, which no workspace above it gives. Write it out"))
    };
    if let Some(package) = manifest.get_mut("package").and_then(Item::as_table_like_mut) {
        for key in inherited_keys(package) {
            package.remove(&key);
            package.insert(&key, shared("package", &key)?);
        }
    }
    for kind in DEPENDENCIES {
        let Some(table) = manifest.as_table_mut().get_mut(kind).and_then(Item::as_table_like_mut) else { continue };
        for key in inherited_keys(table) {
            let own = table.remove(&key).unwrap_or_default();
            let dependency = merged(shared("dependencies", &key)?, &own);
            if dependency.get("path").is_some() {
                return Err(lies_outside(&key));
            }
            table.insert(&key, dependency);
        }
        let leads_out = |path: &str| path.starts_with("..") || path.starts_with('/');
        let mut paths = table.iter().filter_map(|(key, dependency)| Some((key, dependency.get("path")?.as_str()?)));
        if let Some((key, _)) = paths.find(|(_, path)| leads_out(path)) {
            return Err(lies_outside(key));
        }
    }
    if manifest.get("lints").is_some_and(is_inherited) {
        manifest["lints"] = workspace.get("lints").cloned().unwrap_or_default();
    }
    Ok(())
}

fn lies_outside(dependency: &str) -> String {
    format!("needs `{dependency}`, which lies outside the crate. Move that into the crate's folder")
}

/// The nearest `[workspace]` table.
fn workspace_of(folder: &Path) -> Option<Item> {
    folder.canonicalize().ok()?.ancestors().find_map(|above| {
        let text = text::read(&above.join(CARGO_MANIFEST), MIB, Legacy::Refuse).ok()?;
        text.parse::<DocumentMut>().ok()?.remove("workspace")
    })
}

fn is_inherited(item: &Item) -> bool {
    item.get("workspace").and_then(Item::as_bool) == Some(true)
}

fn inherited_keys(table: &dyn TableLike) -> Vec<String> {
    table.iter().filter(|(_, item)| is_inherited(item)).map(|(key, _)| key.to_owned()).collect()
}

/// A member may add features to a shared dependency, and make it optional.
fn merged(shared: Item, own: &Item) -> Item {
    let mut dependency = match shared.into_value() {
        Ok(toml_edit::Value::InlineTable(table)) => table,
        version => version.into_iter().map(|version| ("version", version)).collect(),
    };
    let lists = [dependency.get("features"), own.get("features").and_then(Item::as_value)];
    let features: toml_edit::Array = lists.into_iter().flatten().filter_map(|list| list.as_array()).flatten().collect();
    if !features.is_empty() {
        dependency.insert("features", features.into());
    }
    if let Some(optional) = own.get("optional").and_then(Item::as_value) {
        dependency.insert("optional", optional.clone());
    }
    toml_edit::value(dependency)
}
