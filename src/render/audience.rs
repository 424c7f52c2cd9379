//! The one way from a judgement to a result, and so the one place that decides who sees what.

use serde::{Deserialize, Serialize};

use super::reason;
use crate::model::judgement::{Fault, Judgement, Keep, Obstacle, TestOutcome};
use crate::model::reason::Reason;
use crate::model::report::{Counterexample, Mark, SubmissionResult, TestResult};
use crate::model::verdict::Verdict;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Audience {
    Staff,
    /// Has the problem's files, and so may read its faults, but has not asked to see the hidden tests.
    Owner,
    Student(Feedback),
}

/// How much a student is told. Each level adds to the one before.
#[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Feedback {
    /// How the examples went, and no score.
    Examples,
    /// The score, and each test's verdict and kind of failure.
    Verdicts,
    /// The smallest failing input, and the diagnosis.
    #[default]
    Full,
    /// The inputs, answers and prints of hidden tests.
    Everything,
}

impl Audience {
    fn feedback(self) -> Feedback {
        match self {
            Self::Staff => Feedback::Everything,
            Self::Owner => Feedback::Full,
            Self::Student(feedback) => feedback,
        }
    }

    /// What a judgement must keep for them to see all that they may.
    pub fn needs(self) -> Keep {
        if self.feedback() == Feedback::Everything { Keep::Everything } else { Keep::Essentials }
    }

    /// A fault may quote the reference or a hidden test. What is yet to be installed is no secret.
    pub fn fault(self, fault: &Fault) -> Option<String> {
        let may_read = !matches!(self, Self::Student(_)) || matches!(fault, Fault::Setup(_));
        may_read.then(|| fault.to_string())
    }

    fn may_see(self, test: &TestOutcome) -> bool {
        !test.hidden || self.feedback() == Feedback::Everything
    }

    pub fn view(self, judgement: &Judgement) -> SubmissionResult {
        if self.feedback() == Feedback::Examples {
            self.describe(&examples_alone(judgement))
        } else {
            self.describe(judgement)
        }
    }

    /// A run on the student's own input. Whether its answer is right is part of full feedback, and else unchecked.
    pub fn view_own_input(self, judgement: &Judgement) -> SubmissionResult {
        let mut judgement = judgement.clone();
        if self.feedback() < Feedback::Full {
            judgement.notes.clear();
            for test in &mut judgement.tests {
                let is_of_wrong_type = test.cause.as_ref().is_some_and(|cause| cause.reason == Reason::WrongType);
                if test.verdict == Verdict::WrongAnswer && !is_of_wrong_type {
                    (test.verdict, test.cause) = (Verdict::Accepted, None);
                }
                if let Some(evidence) = &mut test.evidence {
                    (evidence.expected, evidence.difference) = (None, None);
                }
            }
        }
        self.describe(&judgement)
    }

    fn describe(self, judgement: &Judgement) -> SubmissionResult {
        let path = &judgement.path;
        let (message, marks) = match &judgement.obstacle {
            Some(Obstacle::Fault(fault)) => (self.fault(fault), Vec::new()),
            Some(Obstacle::Build(error)) => (Some(error.message.clone()), error.marks.clone()),
            None => {
                let message = judgement.first_failure().and_then(|test| self.cause(test, path));
                let line = judgement.first_cause().and_then(|cause| cause.line);
                let path = judgement.first_cause().and_then(|cause| cause.file.as_ref()).unwrap_or(path);
                let mark = line.zip(message.clone()).map(|(line, message)| Mark { path: path.clone(), line, message });
                (message, mark.into_iter().collect())
            }
        };
        let advice = (self.feedback() >= Feedback::Full).then_some(&judgement.advice);
        SubmissionResult {
            author: judgement.author.clone(),
            problem: judgement.problem.clone(),
            path: path.clone(),
            verdict: judgement.verdict(),
            score: judgement.score,
            credit: judgement.credit,
            max_score: judgement.max_score,
            passed: judgement.tests.iter().filter(|test| test.verdict == Verdict::Accepted).count(),
            total: judgement.total,
            message,
            failed_input_size: judgement.failed_input_size.clone(),
            diagnosis: advice.and_then(|advice| advice.diagnosis.clone()),
            counterexample: advice.and_then(|advice| self.counterexample(advice.counterexample.as_ref()?, path)),
            examples_only: judgement.examples_only,
            practice: judgement.practice,
            reference: judgement.reference,
            source_digest: Some(judgement.source_digest.clone()),
            problem_digest: judgement.problem_digest.clone(),
            language: judgement.language.clone(),
            time_limit_ms: judgement.time_limit_ms,
            toolchain: judgement.toolchain.clone(),
            notes: judgement.notes.clone(),
            marks,
            groups: judgement.groups.clone(),
            tests: judgement.tests.iter().map(|test| self.test(test, path)).collect(),
        }
    }

    pub fn test(self, test: &TestOutcome, path: &str) -> TestResult {
        let is_open = self.may_see(test);
        let evidence = if is_open { test.evidence.clone().unwrap_or_default() } else { Box::default() };
        TestResult {
            name: test.name.clone(),
            group: test.group.clone(),
            hidden: test.hidden,
            verdict: test.verdict,
            time_ms: test.usage.time_ms,
            memory_kib: test.usage.memory_kib,
            input: evidence.input,
            expected: evidence.expected,
            actual: evidence.actual,
            difference: evidence.difference,
            printed: evidence.printed,
            message: if is_open { self.cause(test, path) } else { None },
        }
    }

    fn counterexample(self, found: &TestOutcome, path: &str) -> Option<Counterexample> {
        let TestResult { input, expected, actual, verdict, printed, message, difference, .. } = self.test(found, path);
        Some(Counterexample { input: input?, expected, actual, verdict, printed, message, difference })
    }

    fn cause(self, test: &TestOutcome, path: &str) -> Option<String> {
        let cause = test.cause.as_ref()?;
        Some(reason::describe(&if self.may_see(test) { cause.clone() } else { cause.without_detail() }, path))
    }
}

/// The judgement as if only the examples had run.
fn examples_alone(judgement: &Judgement) -> Judgement {
    let tests: Vec<_> = judgement.tests.iter().filter(|test| !test.hidden).cloned().collect();
    let (score, credit, groups, reference, failed_input_size, advice) = Default::default();
    let total = tests.len();
    Judgement {
        examples_only: true,
        total,
        tests,
        score,
        credit,
        groups,
        reference,
        failed_input_size,
        advice,
        ..judgement.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::judgement::{Advice, Evidence};
    use crate::model::reason::Cause;
    use crate::model::report::Json;
    use crate::model::value::Value;

    fn failure(hidden: bool, text: &str) -> TestOutcome {
        let json = Some(Json::of(&Value::Text(text.into())));
        let evidence = Evidence {
            input: json.clone(),
            expected: json.clone(),
            actual: json,
            printed: Some(text.into()),
            difference: None,
        };
        let (name, group, credit, usage) = Default::default();
        let cause = Some(Cause::new(Reason::Panic, Some(text.into())));
        TestOutcome {
            name,
            group,
            hidden,
            verdict: Verdict::RuntimeError,
            credit,
            usage,
            cause,
            evidence: Some(evidence.into()),
        }
    }

    #[test]
    fn at_the_least_level_nothing_tells_how_hidden_tests_or_an_own_answer_went() {
        let least = Audience::Student(Feedback::Examples);
        let example = TestOutcome { verdict: Verdict::Accepted, cause: None, ..failure(false, "OPEN") };
        let judged = |hidden: TestOutcome, score| Judgement {
            tests: vec![example.clone(), hidden],
            score: Some(score),
            ..Judgement::default()
        };
        let passing = judged(TestOutcome { hidden: true, ..example.clone() }, 100.0);
        let failing = Judgement { failed_input_size: Some("2 items".into()), ..judged(failure(true, "HIDDEN"), 50.0) };
        assert_eq!(format!("{:?}", least.view(&passing)), format!("{:?}", least.view(&failing)));

        let tried =
            |verdict| Judgement { tests: vec![TestOutcome { verdict, ..example.clone() }], ..Judgement::default() };
        let [right, wrong] =
            [Verdict::Accepted, Verdict::WrongAnswer].map(|verdict| least.view_own_input(&tried(verdict)));
        assert_eq!(format!("{right:?}"), format!("{wrong:?}"));
        assert!(wrong.tests[0].expected.is_none() && wrong.tests[0].actual.is_some());
    }

    #[test]
    fn each_audience_sees_its_own_share_of_a_stored_judgement() {
        let advice = Advice { counterexample: Some(failure(false, "ADVICE")), ..Advice::default() };
        let tested =
            Judgement { tests: vec![failure(true, "HIDDEN"), failure(false, "OPEN")], advice, ..Judgement::default() };
        let faulted =
            Judgement { obstacle: Some(Obstacle::Fault(Fault::Problem("FAULT".into()))), ..Judgement::default() };
        let stored: Vec<Judgement> = serde_json::from_str(&serde_json::to_string(&[tested, faulted]).unwrap()).unwrap();
        for (audience, seen) in [
            (Audience::Student(Feedback::Verdicts), &["OPEN"][..]),
            (Audience::Student(Feedback::Full), &["OPEN", "ADVICE"]),
            (Audience::Student(Feedback::Everything), &["OPEN", "ADVICE", "HIDDEN"]),
            (Audience::Owner, &["OPEN", "ADVICE", "FAULT"]),
            (Audience::Staff, &["OPEN", "ADVICE", "HIDDEN", "FAULT"]),
        ] {
            let views = format!("{:?}", stored.iter().map(|judgement| audience.view(judgement)).collect::<Vec<_>>());
            let found: Vec<_> =
                ["OPEN", "ADVICE", "HIDDEN", "FAULT"].into_iter().filter(|word| views.contains(word)).collect();
            assert_eq!(found, seen, "{audience:?}");
        }
    }
}
