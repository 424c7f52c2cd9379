//! Names the known mistake that fails just the tests that a submission fails, in the same ways.

use crate::judge::{Fault, Job, Judge, Lesson, Timing};
use crate::model::judgement::Judgement;
use crate::model::verdict::Verdict;
use crate::sandbox::Cancel;

/// No diagnosis is better than a wrong one, so there is none if two mistakes fit, or if every test fails.
pub fn diagnose(judge: &Judge, job: &Job, judgement: &Judgement, cancel: &Cancel) -> Result<Option<String>, Fault> {
    let verdicts = |judgement: &Judgement| Vec::from_iter(judgement.tests.iter().map(|test| test.verdict));
    let own = verdicts(judgement);
    if !own.contains(&Verdict::Accepted) || own.contains(&Verdict::CompileError) {
        return Ok(None);
    }
    let mut fitting = Vec::new();
    for mistake in job.problem.mistakes.iter().filter(|mistake| mistake.message.is_some()) {
        let job = Job::of_own_file(&job.problem, &mistake.source);
        let study =
            || judge.judge(&job, Timing::Crowded, cancel, &mut |_| ()).map(|judged| Lesson::Lasting(verdicts(&judged)));
        if judge.remembered(judge.job_key("verdicts", &job)?, study)? == own {
            fitting.push(mistake.message.clone());
        }
    }
    Ok(if fitting.len() == 1 { fitting.remove(0) } else { None })
}
