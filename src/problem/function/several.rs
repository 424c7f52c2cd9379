//! Several functions in one signature: each has its own tests, and its own share of the points.

use crate::model::score::Group;
use crate::model::signature::Signature;
use crate::model::{names, wire};
use crate::problem::files::Depth;
use crate::problem::format::{self, Manifest, Placed};
use crate::problem::reader::Reader;
use crate::problem::{FunctionTask, Generate};

/// Unless the problem has groups of its own, each function is one.
pub fn give_groups(signature: &Signature, manifest: &Manifest, reader: &mut Reader) {
    if signature.has_several_names() && manifest.groups.is_empty() {
        reader.groups = signature.functions().iter().map(|function| Group::plain(&function.name)).collect();
    }
}

/// The group that is named after a function, or else the first.
pub fn group_of(function: &str, reader: &Reader) -> usize {
    let known: Vec<_> = reader.groups.iter().map(|group| group.name.as_str()).collect();
    names::position(function, &known).unwrap_or(0)
}

/// Each function that a block is for gets a block of its own.
pub fn blocks(
    task: &FunctionTask,
    block: Generate,
    written: &Placed<format::Generate>,
    reader: &mut Reader,
) -> Vec<Generate> {
    let Some(several) = task.signature().several() else { return vec![block] };
    let indices = match &written.function {
        None => (0..several.parts.len()).collect(),
        Some(label) => several.named(label).unwrap_or_else(|cause| {
            reader.faults.add(label.span(), cause, "correct it, or remove it to test every function");
            Vec::new()
        }),
    };
    let for_part = |index: usize| {
        let part = &several.parts[index];
        Generate {
            name: written.name.as_ref().map_or(part.label.clone(), |name| format!("{} {name}", part.label)),
            group: if written.group.is_some() { block.group } else { group_of(part.name(), reader) },
            constraints: Some(block.constraints.as_ref().unwrap_or(&task.constraints).only(index)),
            ..block.clone()
        }
    };
    indices.into_iter().map(for_part).collect()
}

pub fn check(task: &FunctionTask, manifest: &Manifest, reader: &mut Reader) {
    let Some(several) = task.signature().several() else { return };
    if *manifest.sweep && task.signature().has_several_names() {
        let message = "the sweep is one test, so one function's failure would cost another its points";
        reader.faults.add(manifest.sweep.span(), message, "remove it, and add a [[generate]] block of small inputs");
    }
    let has_every_test = !manifest.published && reader.files.depth != Depth::Outline && reader.faults.0.is_empty();
    if !has_every_test {
        return;
    }
    let written = task.tests.iter().filter_map(|test| wire::Reader(&test.input.bytes).length());
    let generated = task.generate.iter().filter_map(|block| block.constraints.as_ref()?.part());
    let tested: Vec<_> = written.chain(generated).collect();
    for (_, part) in several.parts.iter().enumerate().filter(|(index, _)| !tested.contains(index)) {
        let span = manifest.signature.as_ref().and_then(Placed::span);
        let help = "add an example or a [[generate]] block for it, or remove it from the signature";
        reader.faults.add(span, format!("`{}` has no tests", part.label), help);
    }
}
