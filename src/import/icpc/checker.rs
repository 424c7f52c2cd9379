//! Finds the package's own output validator.

use super::language::is_code;
use super::metadata::{Metadata, PROBLEM_YAML, Version};
use super::program::{self, Program};
use crate::import::error::{Error, refusal};
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::import::staging::Content;
use crate::problem::names_file;

const LEGACY_FOLDER: &str = "output_validators";
const MODERN_FOLDER: &str = "output_validator";

pub struct Checker {
    pub program: Program,
    pub gives_scores: bool,
}

pub fn read(package: &Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Option<Checker>, Error> {
    let Some(origin) = locate(package, metadata, left_out)? else { return Ok(None) };
    let program = program::Reader { package, constants: &metadata.constants, left_out }.read(origin, "checker")?;
    let (is_legacy, seems_to) = (metadata.version == Version::Legacy, writes_a_score(&program));
    let gives_scores = metadata.kind.validator_scores || seems_to && !is_legacy;
    if seems_to && !gives_scores && metadata.kind.is_scoring {
        left_out.add(package.shown(origin), "any scores that it writes, since `validation` is not `custom score`");
    }
    Ok(Some(Checker { program, gives_scores }))
}

/// Only the legacy format declares it. A common header defines `accept_with_score`, whether or not that is called.
fn writes_a_score(program: &Program) -> bool {
    let mut files = program.others.iter().chain([&program.main]);
    files.any(|file| match &file.content {
        Content::Text(text) if file.path.ends_with(".h") && text.contains("accept_with_score") => false,
        Content::Text(text) => {
            ["score.txt", "score_multiplier.txt"].iter().any(|file| names_file(text, file))
                || text.contains("_with_score")
        }
        Content::Copy(_) => false,
    })
}

fn locate<'a>(package: &'a Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Option<&'a str>, Error> {
    let folders = [LEGACY_FOLDER, MODERN_FOLDER];
    folders.iter().try_for_each(|folder| package.require(folder))?;
    let several = |path| refusal(path, "several output validators are not supported", "Merge them into one program");
    let folder = match folders.map(|folder| package.has_folder(folder)) {
        [true, true] => return Err(several(LEGACY_FOLDER)),
        [true, false] => LEGACY_FOLDER,
        [false, true] => MODERN_FOLDER,
        [false, false] if metadata.kind.needs_validator => {
            let own = if metadata.version == Version::Legacy { LEGACY_FOLDER } else { MODERN_FOLDER };
            return Err(refusal(PROBLEM_YAML, format!("it needs a validator, but {own}/ is empty"), "Add one"));
        }
        [false, false] => return Ok(None),
    };
    // One judge would use it and another not, so the grades are anybody's guess.
    if folder == LEGACY_FOLDER && metadata.version == Version::Legacy && !metadata.kind.needs_validator {
        let next_step = "Set `validation: custom` in problem.yaml, or remove the folder";
        return Err(refusal(format!("{folder}/"), "the package does not say that it uses this validator", next_step));
    }
    let mut children = package.children(folder);
    // Such as a README beside the program's folder.
    if !children.iter().any(|child| is_code(child)) && children.iter().any(|child| package.has_folder(child)) {
        for note in children.extract_if(.., |child| package.has(child)) {
            left_out.add(note, "it is no part of the validator");
        }
    }
    match children[..] {
        [only] => Ok(Some(only)),
        ref children if children.iter().all(|child| package.has_folder(child)) => Err(several(folder)),
        _ => Ok(Some(folder)),
    }
}
