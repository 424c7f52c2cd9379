//! An exercise's example may have a `Cargo.toml` of its own, but a problem has one for everybody.

use toml_edit::{DocumentMut, Item, Table, value};

use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::model::names;
use crate::model::project::CARGO_MANIFEST;

const EXAMPLE_MANIFEST: &str = ".meta/Cargo-example.toml";

/// The students' manifest, with what the example needs.
pub fn merged(package: &Package, is_optimised: bool, left_out: &mut Omissions) -> Result<String, Error> {
    let (mut own, example) = (parse(package, CARGO_MANIFEST)?, parse(package, EXAMPLE_MANIFEST)?);
    let mut added = Vec::new();
    for section in ["dependencies", "dev-dependencies", "features"] {
        for (name, item) in entries(&example, section) {
            if table(&mut own, section)?.insert(name, item.clone()).is_none() && section == "dependencies" {
                added.push(name);
            }
        }
    }
    if let Some((key, edition)) = entries(&example, "package").find(|(key, _)| *key == "edition") {
        table(&mut own, "package")?.insert(key, edition.clone());
    }
    if is_optimised {
        let profiles = table(&mut own, "profile")?;
        profiles.set_implicit(true);
        table(profiles, "test")?.insert("opt-level", value(3));
    }
    if !added.is_empty() {
        left_out
            .add(EXAMPLE_MANIFEST, format!("there is one manifest, so students may use {} too", names::quoted(&added)));
    }
    let features: Vec<_> = entries(&own, "features").map(|(name, _)| name).filter(|name| *name != "default").collect();
    if !features.is_empty() {
        let reason = format!("the bonus tests of {}, unless you name them in `features`", names::quoted(&features));
        left_out.add(CARGO_MANIFEST, reason);
    }
    Ok(own.to_string())
}

/// One that is not there is empty.
fn parse(package: &Package, path: &str) -> Result<DocumentMut, Error> {
    let parsed = package.optional_text(path)?.unwrap_or_default().parse::<DocumentMut>();
    parsed.map_err(|error| refusal(path, error.message(), "Correct that file"))
}

fn entries<'a>(manifest: &'a Table, section: &str) -> impl Iterator<Item = (&'a str, &'a Item)> + use<'a> {
    manifest.get(section).and_then(Item::as_table_like).into_iter().flat_map(|table| table.iter())
}

fn table<'a>(parent: &'a mut Table, name: &str) -> Result<&'a mut Table, Error> {
    let item = parent.entry(name).or_insert_with(toml_edit::table);
    item.as_table_mut().ok_or_else(|| refusal(CARGO_MANIFEST, format!("`{name}` is not a [table]"), "Write it as one"))
}
