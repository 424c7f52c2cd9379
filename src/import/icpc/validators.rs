//! Reads the input validators. They decide no grade, so one that cannot be run is only listed.

use std::collections::{BTreeMap, BTreeSet};

use super::metadata::Metadata;
use super::program::{self, Program};
use super::test_data::{Data, Test};
use crate::import::omissions::Omissions;
use crate::import::package::{Package, parent};
use crate::model::names::file_name;

const FOLDERS: [&str; 3] = ["input_validators", "input_format_validators", "input_validator"];

pub struct Validator {
    pub program: Program,
    /// For each set of arguments, the tests and folders that it is for.
    pub calls: BTreeMap<Vec<String>, BTreeSet<String>>,
}

pub fn read(package: &Package, metadata: &Metadata, data: &Data, left_out: &mut Omissions) -> Vec<Validator> {
    let mut validators = Vec::new();
    for origin in FOLDERS.iter().flat_map(|folder| package.children(folder)) {
        let mut own_omissions = Omissions::default();
        let mut reader = program::Reader { package, constants: &metadata.constants, left_out: &mut own_omissions };
        let folder = if package.has(origin) { parent(origin) } else { origin };
        match reader.read(origin, folder) {
            Ok(program) => {
                validators.push(Validator { program, calls: calls(file_name(origin), &data.tests) });
                left_out.0.append(&mut own_omissions.0);
            }
            Err(_) if origin.ends_with(".ctd") || origin.ends_with(".viva") => {
                left_out.add(origin, "Checktestdata and VIVA scripts are not run");
            }
            Err(cause) => {
                let cause = cause.to_string();
                let cause = cause.strip_prefix(origin).unwrap_or(&cause).trim_start_matches(['/', ':', ' ']);
                left_out.add(package.shown(origin), cause);
            }
        }
    }
    validators
}

fn calls(validator: &str, tests: &[Test]) -> BTreeMap<Vec<String>, BTreeSet<String>> {
    let arguments = |test: &Test| test.input_arguments.as_ref().map(|all| all.of(validator)).unwrap_or_default();
    let mut by_folder: BTreeMap<&str, BTreeSet<Vec<String>>> = BTreeMap::new();
    for test in tests {
        for (end, _) in test.name().match_indices('/') {
            by_folder.entry(&test.name()[..end]).or_default().insert(arguments(test));
        }
    }
    let mut calls: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for test in tests {
        let folder = parent(test.name());
        let is_uniform = by_folder.get(folder).is_some_and(|all| all.len() == 1);
        calls.entry(arguments(test)).or_default().insert(if is_uniform { folder } else { test.name() }.to_owned());
    }
    calls
}
