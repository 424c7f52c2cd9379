//! `data/`: the tests, in folders that score as the groups do.
//!
//! A package's samples never score, and its groups cannot require one another. So an example is linked into its
//! group, and a group starts with links to the tests that it requires.

use serde_json::json;

use super::package::{Content, Package, numbered};
use super::scoring::{Fold, Scoring, Worth, gives_scores, rounded, writes_own_scores};
use crate::authoring::data;
use crate::judge::{Fault, Suite};
use crate::model::stream::{Stdin, Stream};
use crate::problem::{Convention, Label, Problem, StreamsTask};

pub struct Test<'a> {
    pub label: &'a Label,
    pub stdin: Stdin,
    /// Of its files, without their endings.
    stem: String,
    answer: Stream,
}

pub fn tests<'a>(suite: &'a Suite, task: &StreamsTask, problem: &Problem) -> Result<Vec<Test<'a>>, Fault> {
    let mut tests = Vec::new();
    for (index, case) in suite.cases.iter().enumerate() {
        let (stdin, mut answer) =
            data::stdin(&case.input).zip(data::answer_text(&case.expected, problem)).ok_or_else(data::damaged)?;
        let is_written = task.tests.iter().any(|test| test.input == stdin && test.output.is_some());
        if task.protocol.is_dialogue() && case.label.hidden && !is_written {
            // It is only the reference's dialogue.
            answer = Stream::Text(String::new());
        }
        let name = case.label.name.rsplit('/').next().unwrap_or_default();
        tests.push(Test { label: &case.label, stdin, stem: numbered(index, suite.cases.len(), name), answer });
    }
    Ok(tests)
}

pub fn add(package: &mut Package, problem: &Problem, task: &StreamsTask, tests: &[Test], scoring: &Scoring) {
    if !task.generate.is_empty() {
        package.leave_out("the generators: their tests are written out");
    }
    let (hidden, examples): (Vec<_>, Vec<_>) = tests.iter().partition(|test| test.label.hidden);
    let mut layout = Layout { package, task, homes: Vec::new() };
    match scoring {
        Scoring::PassFail => {
            layout.add_tests("data/sample", &examples, None);
            // The format needs a secret test.
            layout.add_tests("data/secret", if hidden.is_empty() { &examples } else { &hidden }, None);
        }
        Scoring::Groups(worths) => layout.add_groups(problem, tests, worths),
    }
    layout.add_dialogues(&examples);
}

struct Layout<'a> {
    package: &'a mut Package,
    task: &'a StreamsTask,
    /// Each test's stem, and the path where it was first written.
    homes: Vec<(String, String)>,
}

const UNSCORED: Worth = Worth { score: 0.0, fold: Fold::Least };

impl Layout<'_> {
    fn add_groups(&mut self, problem: &Problem, tests: &[Test], worths: &[Worth]) {
        let total = rounded(worths.iter().map(|worth| worth.score).sum());
        if total != f64::from(problem.points) {
            self.package.leave_out(format!("`points`: the package's scores are in proportion, but out of {total}"));
        }
        self.add_settings("data", "continue", "ignore_sample", total);
        let examples: Vec<_> = tests.iter().filter(|test| !test.label.hidden).collect();
        // A checker's own score for a sample must be within the folder's range.
        let most = examples.iter().filter_map(|test| test.stdin.max_score).fold(0.0, f64::max);
        self.add_tests("data/sample", &examples, Some(Worth { score: most, ..UNSCORED }));
        self.add_settings("data/secret", "continue", "sum always_accept", total);
        let members = |groups: &[usize]| Vec::from_iter(tests.iter().filter(|test| groups.contains(&test.label.group)));
        for (index, (group, worth)) in problem.groups.iter().zip(worths).enumerate() {
            let folder = format!("data/secret/{}", numbered(index, worths.len(), &group.name));
            let (own, required) = (members(&[index]), members(&group.requires));
            if worth.score == 0.0 && own.iter().all(|test| !test.label.hidden) {
                continue;
            } else if required.is_empty() {
                self.add_tests(&folder, &own, Some(*worth));
            } else if gives_scores(self.task, tests) {
                self.package.leave_out(format!("`requires` of `{}`: it cannot go with a checker's scores", group.name));
                self.add_tests(&folder, &own, Some(*worth));
            } else if worth.fold == Fold::Least {
                self.add_tests(&folder, &[required, own].concat(), Some(*worth));
            } else {
                self.add_settings(&folder, "break", "sum always_accept", worth.score);
                self.add_tests(&format!("{folder}/1-required"), &required, Some(UNSCORED));
                self.add_tests(&format!("{folder}/2-own"), &own, Some(*worth));
            }
        }
    }

    /// A folder that holds only other folders.
    fn add_settings(&mut self, folder: &str, on_reject: &str, grader_flags: &str, score: f64) {
        let settings =
            [("on_reject", json!(on_reject)), ("grader_flags", json!(grader_flags)), ("range", range(score))];
        self.package.add_yaml(format!("{folder}/testdata.yaml"), &settings);
    }

    /// A validator's arguments are set by folder, so tests that differ in them go to folders of their own.
    fn add_tests(&mut self, folder: &str, tests: &[&Test], worth: Option<Worth>) {
        let are_alike = |a: &Test, b: &Test| a.stdin.flags == b.stdin.flags && a.stdin.max_score == b.stdin.max_score;
        let runs: Vec<_> = tests.chunk_by(|a, b| are_alike(a, b)).collect();
        if runs.len() <= 1 {
            return runs.iter().for_each(|run| self.add_alike(folder, run, worth));
        }
        match worth {
            Some(Worth { score, fold: Fold::Least }) => self.add_settings(folder, "break", "min", score),
            // Such a score cannot be scaled to a part's share, so each test is a part.
            Some(Worth { score, fold: Fold::Average }) if writes_own_scores(self.task, tests.iter().copied()) => {
                self.add_settings(folder, "continue", "avg always_accept", score);
                for (index, test) in tests.iter().enumerate() {
                    self.add_alike(&format!("{folder}/{}", numbered(index, tests.len(), "part")), &[test], worth);
                }
                return;
            }
            Some(Worth { score, .. }) => self.add_settings(folder, "continue", "sum always_accept", score),
            None => {}
        }
        let mut done = 0;
        for (index, run) in runs.iter().enumerate() {
            // Rounded as running totals, so that the parts add up to the whole.
            let part = |worth: Worth| {
                let up_to = |count: usize| rounded(worth.score * count as f64 / tests.len() as f64);
                let share = rounded(up_to(done + run.len()) - up_to(done));
                if worth.fold == Fold::Least { worth } else { Worth { score: share, ..worth } }
            };
            self.add_alike(&format!("{folder}/{}", numbered(index, runs.len(), "part")), run, worth.map(part));
            done += run.len();
        }
    }

    fn add_alike(&mut self, folder: &str, tests: &[&Test], worth: Option<Worth>) {
        let mut settings = Vec::new();
        let mut test_score = None;
        if let Some(Worth { score, fold }) = worth {
            let (on_reject, grader_flags, each) = match fold {
                Fold::Least => ("break", "min", score),
                Fold::Average => ("continue", "avg always_accept", score),
                Fold::Sum => ("continue", "sum always_accept", rounded(score / tests.len() as f64)),
            };
            settings.extend([("on_reject", json!(on_reject)), ("grader_flags", json!(grader_flags))]);
            settings.extend([("accept_score", json!(each)), ("range", range(score))]);
            test_score = Some(each);
        }
        let stdin = &tests[0].stdin;
        let flags = match self.task.protocol.convention {
            Convention::Icpc => stdin.flags.clone(),
            // What testlib_adapter.cpp takes.
            Convention::Testlib => {
                let numbers = test_score.into_iter().chain(test_score.and(stdin.max_score));
                numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(" ")
            }
        };
        settings.extend((!flags.is_empty()).then(|| ("output_validator_flags", json!(flags))));
        if !settings.is_empty() {
            self.package.add_yaml(format!("{folder}/testdata.yaml"), &settings);
        }
        tests.iter().for_each(|test| self.add_files(folder, test));
    }

    fn add_files(&mut self, folder: &str, test: &Test) {
        let (path, home) = (format!("{folder}/{}", test.stem), self.home(test));
        for (ending, stream) in [("in", &test.stdin.stream), ("ans", &test.answer)] {
            let content = match &home {
                Some(home) => Content::Link(format!("{home}.{ending}")),
                None => Content::Data(stream.clone()),
            };
            self.package.add(format!("{path}.{ending}"), content);
        }
        if let Some(shown) = self.task.shown_output(&test.stdin).filter(|_| home.is_none()) {
            let ending = if self.task.protocol.is_dialogue() { "interaction" } else { "out" };
            self.package.add_text(format!("{path}.{ending}"), shown);
        }
        self.homes.extend(home.is_none().then(|| (test.stem.clone(), path)));
    }

    fn home(&self, test: &Test) -> Option<String> {
        self.homes.iter().find(|(stem, _)| *stem == test.stem).map(|(_, path)| path.clone())
    }

    /// The statement shows these in place of a sample's input and answer.
    fn add_dialogues(&mut self, examples: &[&Test]) {
        for example in examples
            .iter()
            .filter(|example| self.task.protocol.is_dialogue() && self.task.shown_output(&example.stdin).is_none())
        {
            match interaction(&example.answer).zip(self.home(example)) {
                Some((text, path)) => self.package.add_text(format!("{path}.interaction"), &text),
                None => self.package.leave_out(format!(
                    "the dialogue of `{}`: write it as an .interaction file, for the statement to show",
                    example.label.name
                )),
            }
        }
    }
}

fn range(score: f64) -> serde_json::Value {
    json!(format!("0 {score}"))
}

/// `None` unless the answer is a whole dialogue. The format has no space after a line's mark.
fn interaction(answer: &Stream) -> Option<String> {
    let Stream::Text(dialogue) = answer else { return None };
    let line = |line: &str| match line.split_at_checked(2) {
        Some((mark @ ("< " | "> "), said)) => Some(format!("{}{said}\n", mark.trim_end())),
        _ => (line == "---").then(|| "---\n".into()),
    };
    dialogue.lines().map(line).collect::<Option<String>>().filter(|text| !text.is_empty())
}
