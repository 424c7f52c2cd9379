//! Rust: from a student's file to a library that the launcher can load.

mod build;
mod calls;
pub mod cargo;
mod compiler;
mod diagnostics;
mod editor;
mod entry;
mod finding;
mod glue;
mod inspector;
mod items;
mod lexemes;
mod mutate;
mod outline;
mod own_tests;
mod review;
mod salvage;
mod sections;
mod starter;
mod supplied;
mod support;
mod tokens;
mod toolchain;

// These are compiled with solutions, not with the grader. They are declared here to be formatted and linted.
#[cfg(test)]
#[expect(dead_code)]
mod list_node;
#[cfg(test)]
#[expect(dead_code, unused_imports)]
mod runtime;
#[cfg(test)]
#[expect(dead_code)]
mod tree_node;

pub use compiler::Compiler;
pub use editor::{editor_project, for_editor};
pub use inspector::Inspector;
pub use lexemes::lexemes;
pub use mutate::{crate_mutants, mutants};
pub use outline::clues;
pub use own_tests::{OwnTest, own_tests};
pub use starter::starter;
