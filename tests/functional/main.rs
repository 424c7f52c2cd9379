//! Runs the real `gauntlet` command in temporary workspaces. There is a module for each topic.

mod shapes;
mod support;
