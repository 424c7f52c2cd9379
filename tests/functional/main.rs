//! Runs the real `gauntlet` command in temporary workspaces. There is a module for each topic.

mod answers;
mod bundled;
mod cache;
mod generated;
#[cfg(target_os = "linux")]
mod interruption;
#[cfg(target_os = "linux")]
mod isolation;
mod layering;
mod library;
mod limits;
mod machine;
mod manifest;
mod matching;
mod messages;
#[cfg(target_os = "linux")]
mod ordinary_user;
mod pages;
mod scoring;
mod shapes;
mod support;
