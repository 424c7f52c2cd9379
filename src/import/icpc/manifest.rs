//! Writes the converted problem's `problem.toml`.

use toml_edit::{Array, Item, Table, value};

use super::draft::Draft;
use super::includes::Include;
use super::program::Program;
use super::solutions::Solution;
use super::test_data::Test;
use super::validators::Validator;
use crate::import::package::parent;
use crate::import::tables::{document, list, number, optional, section, switch, table, tables, text};
use crate::model::verdict::Verdict;

/// What a test has besides its files.
#[derive(PartialEq)]
struct Details<'a> {
    flags: &'a str,
    max_score: Option<f64>,
    shown_output: Option<&'a str>,
}

impl Draft {
    pub fn manifest(&self, time_ms: u64) -> String {
        let metadata = &self.metadata;
        let (accepted, mistakes): (Vec<_>, Vec<_>) =
            self.solutions.iter().partition(|solution| solution.expectation.is_accepted());
        let has_samples = self.data.tests.iter().any(Test::is_sample);
        document(table([
            ("title", value(&self.title)),
            ("tags", list(&metadata.keywords)),
            ("points", number(self.scoring.points.into())),
            ("source", optional(metadata.source.as_ref())),
            ("license", value(&metadata.license)),
            ("languages", list(metadata.languages.iter().map(|language| language.name()))),
            ("reference", optional(accepted.first().map(|reference| &reference.path))),
            ("statement", value(&self.statement.markdown)),
            ("limits", self.limits(time_ms).into()),
            // As contest judges build it.
            ("rust", table([("edition", value("2021")), ("overflow_checks", value(false))]).into()),
            ("compare", section(self.compare())),
            ("include", tables(self.includes.iter().map(include))),
            ("groups", self.groups()),
            ("examples", if has_samples { self.tests(true) } else { value(Array::new()) }),
            ("tests", self.tests(false)),
            ("validators", tables(self.validators.iter().flat_map(validator))),
            ("solutions", tables(accepted.iter().skip(1).map(|solution| table([("file", value(&solution.path))])))),
            ("mistakes", tables(mistakes.into_iter().map(mistake))),
        ]))
    }

    fn limits(&self, time_ms: u64) -> Table {
        table([
            ("time_ms", number(time_ms)),
            ("time_factors", value(false)),
            ("pypy", value(true)),
            ("memory_mib", number(self.metadata.memory_mib)),
            ("output_mib", number(self.metadata.output_mib)),
            ("compile_ms", number(self.metadata.compile_ms)),
        ])
    }

    /// The validator's arguments, if every test has the same.
    fn shared_flags(&self) -> Option<&str> {
        let first = &self.data.tests.first()?.flags;
        self.data.tests.iter().all(|test| test.flags == *first).then_some(first)
    }

    fn compare(&self) -> Table {
        let checker = self.checker.as_ref().map(|checker| &checker.program);
        table([
            ("flags", text(self.shared_flags().unwrap_or_default())),
            ("checker", optional(checker.map(|checker| &checker.main.path))),
            ("checker_files", checker.map_or(Item::None, other_files)),
            ("interactive", switch(self.metadata.kind.is_interactive)),
            ("passes", self.metadata.passes.map_or(Item::None, number)),
        ])
    }

    fn groups(&self) -> Item {
        tables(self.scoring.groups.iter().map(|group| {
            table([
                ("name", value(&group.name)),
                ("weight", number(self.scoring.weight(group).into())),
                ("optional", switch(self.scoring.weight(group) == 0)),
                ("all_or_nothing", value(group.all_or_nothing)),
                ("requires", list(&group.requires)),
            ])
        }))
    }

    /// One entry for a folder whose tests are alike, and otherwise one for each test.
    fn tests(&self, samples: bool) -> Item {
        let (mut entries, has_shared_flags) = (Vec::new(), self.shared_flags().is_some());
        let with_details = |index: &usize| {
            let test = self.data.tests.get(*index)?;
            let details = Details {
                flags: if has_shared_flags { "" } else { &test.flags },
                max_score: self.scoring.max_scores.get(index).copied().filter(|_| self.checker.is_some()),
                shown_output: test.shown_output.as_deref(),
            };
            Some((test, details))
        };
        for group in &self.scoring.groups {
            let members = group.tests.iter().filter_map(with_details);
            let mut members: Vec<_> = members.filter(|(test, _)| test.is_sample() == samples).collect();
            members.sort_by_key(|(test, _)| parent(&test.path));
            let entry = |files: Vec<(&'static str, Item)>, details: &Details| {
                table(files.into_iter().chain([
                    ("group", value(&group.name)),
                    ("flags", text(details.flags)),
                    ("max_score", optional(details.max_score)),
                    ("shown_output", optional(details.shown_output)),
                ]))
            };
            for folder in members.chunk_by(|(a, _), (b, _)| parent(&a.path) == parent(&b.path)) {
                match folder {
                    [(first, shared), rest @ ..] if rest.iter().all(|(_, details)| details == shared) => {
                        entries.push(entry(vec![("folder", value(parent(&first.path)))], shared));
                    }
                    _ => entries.extend(folder.iter().map(|(test, details)| entry(files_of(test), details))),
                }
            }
        }
        tables(entries)
    }
}

fn files_of(test: &Test) -> Vec<(&'static str, Item)> {
    vec![
        ("name", value(test.name())),
        ("input_file", value(format!("{}.in", test.path))),
        ("output_file", value(format!("{}.ans", test.path))),
    ]
}

fn other_files(program: &Program) -> Item {
    list(program.others.iter().map(|file| &file.path))
}

fn validator(validator: &Validator) -> impl Iterator<Item = Table> {
    validator.calls.iter().map(|(arguments, tests)| {
        table([
            ("file", value(&validator.program.main.path)),
            ("files", other_files(&validator.program)),
            ("arguments", list(arguments)),
            ("tests", if validator.calls.len() > 1 { list(tests) } else { Item::None }),
        ])
    })
}

fn include(include: &Include) -> Table {
    table([
        ("language", optional(include.language.map(|language| language.name()))),
        ("folder", value(&include.folder)),
        ("files", list(include.names())),
        ("main", optional(include.main.as_ref())),
        ("solution", optional(include.solution.as_ref())),
    ])
}

fn mistake(solution: &Solution) -> Table {
    let keys = |verdicts: Vec<Verdict>| list(verdicts.into_iter().map(Verdict::key));
    table([
        ("file", value(&solution.path)),
        ("any_of", keys(solution.expectation.any_of())),
        ("permitted", keys(solution.expectation.also_permitted())),
    ])
}
