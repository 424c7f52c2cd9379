//! Types, values, constraints, verdicts and reports. Nothing here does I/O.

pub mod check;
pub mod code_rules;
pub mod conform;
pub mod constraints;
pub mod design;
pub mod diagnostic;
pub mod difference;
pub mod interface;
pub mod judgement;
pub mod limits;
pub mod names;
pub mod notation;
pub mod project;
pub mod range;
pub mod reason;
pub mod report;
pub mod scanner;
pub mod score;
pub mod signature;
pub mod signature_parser;
pub mod stream;
pub mod tree;
pub mod types;
pub mod value;
pub mod verdict;
pub mod wire;
