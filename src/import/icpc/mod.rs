//! Reads an ICPC problem package, as problemtools or DOMjudge would judge it.

mod checker;
mod constants;
mod domjudge;
mod draft;
mod expectations;
mod includes;
mod language;
mod limits;
mod manifest;
mod metadata;
mod program;
mod samples;
mod scoring;
mod script;
mod settings;
mod solutions;
mod statement;
mod test_data;
mod timing;
mod unused;
mod validators;
mod yaml;

pub use domjudge::DOMJUDGE_INI;
pub use draft::{Contents, Draft};
pub use limits::milliseconds;
pub use metadata::PROBLEM_YAML;
