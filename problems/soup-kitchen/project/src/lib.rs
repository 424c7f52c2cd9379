//! The threads of a soup kitchen.

mod cooks;
mod hatch;

pub use cooks::cook_all;
pub use hatch::Hatch;
