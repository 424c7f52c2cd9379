//! The manual stays true: its commands work, and its links lead somewhere.
//!
//! Each page starts in an empty folder, and its code blocks are taken in order:
//!
//! | A block marked | Is |
//! | --- | --- |
//! | `sh` | run line by line. Each must succeed, except that `gauntlet test` may reject a solution |
//! | `console` | the same for its `$ ` lines. The output must hold each other line, in order; `…` skips text |
//! | `sh no-run` | not run, but its `gauntlet` commands must get past the argument parser |
//! | `file=PATH`, `append=PATH` | saved to that file, or added to it |
//!
//! `MANUAL_PAGE=class.md` follows only that page.

mod commands;
mod links;
mod page;
