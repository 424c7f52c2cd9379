//! A small class, against online-judge-tools, and graded a second time.

use std::cell::RefCell;

use anyhow::Result;

use crate::classroom::{self, Student};
use crate::measure::{self, Trial};
use crate::peers::{Export, Peer};
use crate::table::Table;
use crate::workspace::{self, Workspace};

const REPEATS: usize = 3;
const SIZE: usize = 20;

pub fn run(table: &mut Table) -> Result<()> {
    let students = classroom::all_right(SIZE);
    let programs: &Vec<_> = &students.iter().map(|student| classroom::whole_program(&student.source)).collect();
    let last_graded = RefCell::new(Workspace::prepared()?);
    let export = &Export::new(&last_graded.borrow())?;
    let first_grading = |workspace: Workspace| {
        workspace.enrol(&students)?;
        last_graded.replace(workspace);
        grade(&last_graded.borrow(), &students)
    };
    let mut trials: Vec<Trial> = vec![
        Box::new(|_| first_grading(Workspace::prepared()?)),
        Box::new(|_| grade(&last_graded.borrow(), &students)),
        Box::new(|_| first_grading(Workspace::cold()?)),
    ];
    let (peer, jobs) = (Peer::OnlineJudgeTools, measure::cores());
    if peer.find(table).is_some() {
        trials.push(Box::new(move |_| export.online_judge_tools(programs, jobs)));
    }
    let medians = measure::interleave(REPEATS, &mut trials)?;
    let [prepared, again, cold, ref theirs @ ..] = medians[..] else { unreachable!() };

    table.speedup(&format!("Class of {SIZE}"), prepared, (peer.name(), theirs), 12.0);
    table.speedup("Class, empty cache", cold, (peer.name(), theirs), 7.0);
    table.share("Class, regraded", again, ("the first time", prepared), Some(0.1));
    Ok(())
}

fn grade(workspace: &Workspace, students: &[Student]) -> Result<f64> {
    let run = measure::run(&mut workspace.gauntlet(&["grade", "class", "--format", "json"]), 0)?;
    workspace::check_verdicts(&run.json()?, students)?;
    Ok(run.seconds)
}
