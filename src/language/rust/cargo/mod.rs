//! Builds a student's files into a Cargo project's tests.
//!
//! Cargo runs once for a problem: it builds the dependencies, and shows how it would call rustc (`recipe`). For each
//! submission we make those calls ourselves, in the sandbox, on a `tree` of the student's code and the instructor's
//! tests. Open tests are built without the hidden files, so nothing of those can reach a message.

mod build;
mod built;
mod doctests;
mod guard;
mod laid;
mod library;
mod outline;
mod overlay;
mod plan;
mod recipe;
mod review;
mod salvage;
mod tree;
mod workshop;

pub use built::{BuiltCrate, CrateTest, Fate, Place, TestProgram};
pub use outline::{public_names, test_modules};
pub use workshop::Workshop;
