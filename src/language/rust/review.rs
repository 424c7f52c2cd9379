//! Holds a submission to its problem's rules: one that uses what is forbidden is as one that does not compile.

use std::ffi::OsString;
use std::path::Path;

use super::diagnostics::own_files;
use super::finding::compile_error;
use super::glue::{Glue, SOLUTION_FILE};
use super::inspector::{Inspector, Package};
use crate::language::{BuildRequest, CompileError, Error};
use crate::model::code_rules::Style;

/// A signature and its starter decide these, and nothing but the grader calls a solution.
#[rustfmt::skip]
pub const DUE_TO_THE_SIGNATURE: &[&str] = &[
    "dead_code", "clippy::ptr_arg", "clippy::type_complexity", "clippy::too_many_arguments", "clippy::needless_lifetimes",
    "clippy::borrowed_box", "clippy::vec_box", "clippy::boxed_local", "clippy::result_unit_err",
    "clippy::new_without_default", "clippy::should_implement_trait", "clippy::len_without_is_empty",
    "clippy::wrong_self_convention", "clippy::enum_variant_names", "clippy::large_enum_variant",
];

impl<'a> Package<'a> {
    /// A function with its glue, as it was built against `runtime`.
    pub fn of_function(request: &BuildRequest<'a>, glue: &Glue, edition: u16, runtime: &Path) -> Self {
        let mut runtime_flag = OsString::from("--extern=gauntlet_runtime=");
        runtime_flag.push(runtime);
        let mut package = Self::of_files(request, glue);
        package.flags.extend(["--crate-type=cdylib".into(), "-Cprefer-dynamic".into(), runtime_flag]);
        Self { readable: vec![runtime.into()], editions: vec![edition], excused: DUE_TO_THE_SIGNATURE, ..package }
    }

    fn of_files(request: &BuildRequest<'a>, glue: &Glue) -> Self {
        let own = own_files(request, glue);
        let written = glue.files.iter().map(|(name, text)| ((*name).to_owned(), text.clone()));
        let files = written.chain(own[1..].iter().map(|file| (file.name.clone(), file.source.text.clone()))).collect();
        // As in the real build, this turns `debug_assertions` off.
        let flags = vec!["-Copt-level=2".into()];
        let editions = request.form.rust().editions();
        Self {
            files,
            own,
            root: SOLUTION_FILE,
            flags,
            environment: Vec::new(),
            readable: Vec::new(),
            editions,
            excused: &[],
        }
    }
}

impl Inspector<'_> {
    /// Of a crate that builds: its style, unless it uses what is forbidden.
    pub fn review(&self, package: &Package) -> Result<Result<Style, CompileError>, Error> {
        let breaches = self.breaches(package)?;
        if let Some(first) = breaches.first() {
            return Ok(Err(compile_error(first.source, &breaches)));
        }
        let sources = package.own.iter().map(|file| file.source);
        Ok(Ok(Style { clippy: self.clippy_findings(package)?, rustfmt: self.rustfmt_findings(sources)? }))
    }

    /// Likewise for a stdin/stdout solution.
    pub fn review_program(&self, request: &BuildRequest) -> Result<Result<Style, CompileError>, Error> {
        let glue = Glue::none(&request.source.text);
        let mut package = Package::of_files(request, &glue);
        package.flags.extend(["--cfg=ONLINE_JUDGE".into(), "--cfg=online_judge".into()]);
        self.review(&package)
    }
}
