//! Grading on workers, against a real `nats-server` that each test starts for itself.

mod access;
mod faults;
mod results;
mod rig;
