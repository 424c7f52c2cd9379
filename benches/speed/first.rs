//! What a newcomer waits for, before the cache holds anything.

use anyhow::Result;

use crate::baseline::compare;
use crate::search::seconds_of_advice;
use crate::table::Table;
use crate::workspace::Workspace;

const REPEATS: usize = 3;

pub fn run(table: &mut Table) -> Result<()> {
    compare(table, "First run", REPEATS, 0.6, |grader| {
        Ok(Box::new(move |serial| Workspace::cold_for(&grader)?.edit_and_test(serial)))
    })?;
    compare(table, "First wrong answer", REPEATS, 0.6, |grader| {
        Ok(Box::new(move |serial| seconds_of_advice(&Workspace::cold_for(&grader)?.after_an_attempt()?, serial)))
    })
}
