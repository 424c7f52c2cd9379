//! Writes a new problem, short enough to read and valid as it stands.

pub mod cargo;

use std::path::{Path, PathBuf};

use super::{Error, toml_text};
use crate::cases::{self, Plan};
use crate::disk::write;
use crate::language;
use crate::model::constraints::{Constraints, Rules};
use crate::model::interface::{Interface, RustOptions};
use crate::model::names;
use crate::model::range::{Range, Reference};
use crate::model::signature::{Param, Part, Signature};
use crate::model::types::Type;
use crate::model::value::{Input, Value};
use crate::problem::{MANIFEST, SCHEMA_FILE, schema, trait_name};

const PROGRAM_REFERENCE: &str = include_str!("reference.rs");
const INTERACTIVE_REFERENCE: &str = include_str!("interactive/reference.rs");
/// A problem that still has one of these is not yet its author's.
pub const SAMPLE_REFERENCES: [&str; 3] = [PROGRAM_REFERENCE, INTERACTIVE_REFERENCE, cargo::REFERENCE];
const MAX_SLUG_LENGTH: usize = 64;

/// Each file's path in the problem's folder, and its contents.
pub type NewFiles = Vec<(PathBuf, Vec<u8>)>;

pub fn file(name: &str, contents: impl Into<Vec<u8>>) -> (PathBuf, Vec<u8>) {
    (name.into(), contents.into())
}

/// Without a signature, solutions read stdin and write stdout.
pub fn files(slug: &str, signature: Option<&str>) -> Result<NewFiles, Error> {
    let head = head(slug);
    let Some(signature) = signature else {
        return Ok(vec![
            file(MANIFEST, head + include_str!("program.toml")),
            file("reference.rs", PROGRAM_REFERENCE),
            file("generator.rs", include_str!("generator.rs")),
        ]);
    };
    let signature: Signature = signature.parse().map_err(|cause| Error::Usage(format!("in the signature, {cause}")))?;
    let manifest = head + &manifest(&signature)?;
    let trait_name = trait_name(slug, None);
    let reference =
        language::rust_starter(&Interface { trait_name, signature, rust: RustOptions::default(), free_order: 0 });
    Ok(vec![file(MANIFEST, manifest), file("reference.rs", reference)])
}

/// A whole guessing game, to be changed into another problem.
pub fn interactive_files(slug: &str) -> NewFiles {
    vec![
        file(MANIFEST, head(slug) + include_str!("interactive/manifest.toml")),
        file("checker.rs", include_str!("interactive/checker.rs")),
        file("reference.rs", INTERACTIVE_REFERENCE),
        file("starter.rs", include_str!("interactive/starter.rs")),
        file("generator.rs", include_str!("interactive/generator.rs")),
        file("mistakes/one-by-one.rs", include_str!("interactive/one-by-one.rs")),
    ]
}

fn head(slug: &str) -> String {
    format!("#:schema ../{SCHEMA_FILE}\ntitle = \"{}\"\n", names::title(slug))
}

/// Writes a new problem's folder, and returns it.
pub fn place(root: &Path, slug: &str, files: NewFiles) -> Result<PathBuf, Error> {
    let is_slug = slug.starts_with(|first: char| first.is_ascii_alphanumeric())
        && slug.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
    let is_supplied_name = ["Solution", "ListNode", "TreeNode"].contains(&trait_name(slug, None).as_str());
    if !is_slug || slug.len() > MAX_SLUG_LENGTH || is_supplied_name {
        let rule = format!("use up to {MAX_SLUG_LENGTH} letters, digits and hyphens, such as `max-gap`");
        return Err(Error::Usage(format!("`{slug}` cannot name a problem: {rule}")));
    }
    let folder = root.join("problems").join(slug);
    if !write::create_folder(&folder, files.iter().map(|(name, bytes)| (name.as_path(), bytes.as_slice())))? {
        return Err(Error::InTheWay { path: folder, reason: "already exists; edit it, or choose another name" });
    }
    write::replace(&root.join("problems").join(SCHEMA_FILE), schema().as_bytes())?;
    Ok(folder)
}

fn manifest(signature: &Signature) -> Result<String, Error> {
    let (constraints, examples) = match signature.several() {
        None => (constraint_lines(signature), vec![example(signature)?]),
        Some(several) => {
            let table =
                |part: &Part| format!("\n[constraints.\"{}\"]\n{}", part.label, constraint_lines(&part.signature));
            let call = |(index, part): (usize, &Part)| Ok(vec![Value::of_variant(index, example(&part.signature)?)]);
            let examples = several.parts.iter().enumerate().map(call).collect::<Result<_, Error>>()?;
            (several.parts.iter().map(table).collect(), examples)
        }
    };
    let inputs = examples.into_iter().map(|input| toml_text::arguments(&signature.present_input(input), signature));
    let text = signature.to_string();
    let written = if text.contains(['\n', '"']) { format!("'''\n{text}\n'''") } else { format!("\"{text}\"") };
    let has_several = signature.has_several_names();
    let sweep = if has_several { "" } else { "sweep = true # One hidden test tries up to 2,000 small inputs.\n" };
    let has_floats = signature.output.contains(&Type::is_float);
    let compare = if has_floats { "\n[compare]\ntolerance = 1e-6\n" } else { "" };
    Ok(format!(
        "points = 100
# draft = true # Keeps it out of `publish`.
signature = {written}
statement = '''
Say here, in Markdown, what is to be computed.
'''
hints = []
{sweep}
# Checked on every test, shown in the statement, and used to generate tests.
# A bound may use another parameter, as in \"1..=len(xs)\". Also: sorted, distinct, ragged.
[constraints]
{constraints}{compare}
# Students see the examples. Add `output = ...`, or leave it to reference.rs.
[[examples]]
input = {input}

# Hidden tests: every small shape, the largest size, extremes and ties.
[[generate]]
count = 30
seed = 1

# A wrong solution that the tests must reject, and what to tell a student who writes it:
# [[mistakes]]
# file = \"mistakes/greedy.rs\"
# message = \"This looks like a greedy choice, which ...\"
",
        input = inputs.collect::<Vec<_>>().join("\n\n[[examples]]\ninput = "),
    ))
}

fn constraint_lines(signature: &Signature) -> String {
    let subjects = Constraints::subjects(signature);
    subjects.iter().filter(|param| param.node_of().is_none()).filter_map(constraint_line).collect()
}

fn example(signature: &Signature) -> Result<Input, Error> {
    let subjects = Constraints::subjects(signature);
    let rules = |param: &Param| match param.node_of() {
        Some(whole) => Rules { among: Some(Reference { param: whole.into(), level: Some(0) }), ..Rules::default() },
        None => {
            let has_nodes = subjects.iter().any(|node| node.node_of() == Some(&param.name));
            Rules { distinct: has_nodes.then_some(0), ..example_rules(&param.ty) }
        }
    };
    let small = subjects.iter().map(|param| (param.name.clone(), rules(param))).collect();
    cases::generate(signature, &small, &Plan::for_size(3, 0)).map_err(Error::Usage)
}

fn constraint_line(param: &Param) -> Option<String> {
    let ty = &param.ty;
    let lengths = match ty.levels() {
        0 => None,
        1 => Some("len = \"1..=100\"".to_owned()),
        levels => {
            Some(format!("len = [{}]", vec![if levels == 2 { "\"1..=100\"" } else { "\"1..=5\"" }; levels].join(", ")))
        }
    };
    let is_unsigned = ty.contains(&|ty| matches!(ty, Type::Int(int) if !int.signed));
    let values =
        ty.contains(&Type::is_number).then(|| format!("values = \"{}..=100\"", if is_unsigned { 0 } else { -100 }));
    let alphabet = ty.has_letters().then(|| "alphabet = \"a-z\"".to_owned());
    let rules: Vec<_> = [lengths, values, alphabet].into_iter().flatten().collect();
    (!rules.is_empty()).then(|| format!("{} = {{ {} }}\n", param.name, rules.join(", ")))
}

fn example_rules(ty: &Type) -> Rules {
    let range = |text: &str| text.parse::<Range>().ok();
    let len = range(if ty.levels() > 2 { "1" } else { "3" }).into_iter().cycle().take(ty.levels()).collect();
    Rules { len, values: range("1..=9").into_iter().collect(), ..Rules::default() }
}
