//! Runs the real `gauntlet` command in temporary workspaces. There is a module for each topic.

mod answers;
mod authoring;
mod bundled;
mod cache;
#[cfg(target_os = "linux")]
mod cargo;
mod class;
mod console;
mod counterexamples;
#[cfg(feature = "web")]
mod course;
mod diagnosis;
mod generated;
mod generators;
mod growth;
mod harden;
mod history;
mod import;
#[cfg(target_os = "linux")]
mod interruption;
#[cfg(target_os = "linux")]
mod isolation;
mod kinds;
mod languages;
mod layering;
mod library;
mod limits;
#[cfg(feature = "web")]
mod listen;
mod machine;
mod manifest;
#[cfg(feature = "web")]
mod manual;
mod matching;
mod messages;
#[cfg(target_os = "linux")]
mod ordinary_user;
mod own_input;
#[cfg(feature = "web")]
mod page;
mod pages;
mod practice_copy;
mod publish;
#[cfg(feature = "cluster")]
mod queue;
mod release;
mod round_trip;
mod scoring;
mod service;
mod shapes;
mod signatures;
mod starting;
mod support;
mod sweep;
mod timed;
mod values;
mod verify;
mod watching;
