//! The practice page: over HTTP, and in a real browser.

pub mod browser;
#[path = "../../../benches/speed/page/chromium.rs"]
pub mod chromium;
mod flow;
mod guards;
#[path = "../../../benches/speed/page/http.rs"]
pub mod http;
mod kept_work;
mod languages;
mod own_work;
mod plan;
mod projects;
mod runs;
mod secrecy;
mod server;
mod set_aside;
mod timed;
mod truth;
