//! A shed of tools that a street shares.
//!
//! ```
//! use tool_shed::{Saw, Shed, Tool};
//!
//! let mut shed = Shed::new(4);
//! assert!(shed.store(Saw::new(3)).is_ok());
//!
//! let mut saw = shed.lend("saw").unwrap();
//! assert!(shed.find("saw").is_none());
//! saw.wear();
//! assert_eq!(saw.label(), "saw (2 uses left)");
//! ```

mod shed;
mod tool;

pub use shed::{Refused, Shed};
pub use tool::{Saw, Tool};
