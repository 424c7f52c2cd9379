//! Holds a crate's editable files to the problem's rules.

use super::library::{Compiled, own_files};
use super::workshop::Workshop;
use crate::language::rust::finding::compile_error;
use crate::language::rust::inspector::{Inspector, Package};
use crate::language::rust::review::DUE_TO_THE_SIGNATURE;
use crate::language::{CompileError, Error};
use crate::model::code_rules::Style;
use crate::model::project::Layer;

impl Workshop<'_> {
    /// Their style, unless they use what is forbidden.
    pub(super) fn review(
        &self,
        inspector: &Inspector,
        compiled: &Compiled,
        own: &Layer,
    ) -> Result<Result<Style, CompileError>, Error> {
        let mut style = Style::default();
        for (target, tree) in &compiled.crates {
            let mut package = Package {
                files: tree.iter().map(|(name, file)| (name.clone(), file.as_written().into())).collect(),
                own: own_files(own),
                root: &target.root,
                flags: self.flags(target, &compiled.libraries),
                environment: target.environment.clone(),
                readable: self.readable(&compiled.libraries),
                editions: vec![target.edition],
                excused: DUE_TO_THE_SIGNATURE,
            };
            package.flags.push(target.as_library().into());
            let found = match inspector.review(&package)? {
                Ok(found) => found,
                refused => return Ok(refused),
            };
            style.clippy.extend(found.clippy);
            style.rustfmt = found.rustfmt;

            // The tests inside a crate run the student's code as it is under `cfg(test)`.
            let mut texts = own.keys().filter_map(|name| tree.get(name)).map(|file| &file.text);
            if texts.any(|text| text.contains("cfg") && text.contains("test")) {
                package.flags.push("--cfg=test".into());
                let mut breaches = inspector.breaches(&package)?;
                // It may need the instructor's test code to compile, which is no breach.
                breaches.retain(|finding| finding.is_breach);
                if let Some(first) = breaches.first() {
                    return Ok(Err(compile_error(first.source, &breaches)));
                }
            }
        }
        Ok(Ok(style))
    }
}
