//! The course site: over HTTP, from a terminal, behind a proxy, and in a real browser.

mod accounts;
mod browser;
mod crates;
mod dialogues;
mod durability;
mod exams;
mod proxy;
mod routes;
mod site;
mod staff;
mod students;
