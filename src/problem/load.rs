//! Builds a [`Problem`] from its files, or reports all of its faults together.

use super::format::{self, Manifest, Placed};
use super::reader::Reader;
use super::{
    CargoTask, Files, FunctionTask, Kind, Label, MANIFEST, Mistake, PRACTICE_FILE, Problem, ProblemError, StreamsTask,
};
use crate::model::code_rules::CodeRules;
use crate::model::diagnostic::Faults;
use crate::model::interface::{RustOptions, Source};
use crate::model::limits::Limits;
use crate::model::names;
use crate::model::score::{Group, MAX_GROUPS, costliest};
use crate::model::stream::Stream;
use crate::model::verdict::Verdict;

pub const DEFAULT_POINTS: u32 = 100;
pub const MAX_TESTS: usize = 5000;
const MAX_FORBIDDEN: usize = 100;
const MAX_FAULTS_SHOWN: usize = 30;

impl TryFrom<Files> for Problem {
    type Error = ProblemError;

    fn try_from(mut files: Files) -> Result<Self, ProblemError> {
        let path = files.shown(MANIFEST);
        let text = match files.read(MANIFEST) {
            Ok(Some(text)) => text.to_owned(),
            Ok(None) => return Err(ProblemError::plain(format!("{path} is missing; add it, or remove the folder"))),
            Err(cause) => return Err(ProblemError::plain(format!("{path}: {cause}"))),
        };
        let mut faults = Faults::default();
        let problem = format::parse(&text, &mut faults).ok().and_then(|manifest| {
            let groups = read_groups(&manifest.groups, &mut faults);
            let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
            read(manifest, Reader { files, faults: &mut faults, groups, line_ends, held_bytes: 0 })
        });
        let Faults(mut faults) = faults;
        if let (Some(problem), []) = (problem, &faults[..]) {
            return Ok(problem);
        }
        faults.sort_by_key(|fault| fault.start());
        let unshown = faults.split_off(faults.len().min(MAX_FAULTS_SHOWN)).len();
        let mut full: Vec<_> = faults.iter().map(|fault| fault.render(&path, &text)).collect();
        full.extend((unshown > 0).then(|| format!("… and {}", names::count(unshown, "more error"))));
        let discreet: Vec<_> = faults.iter().map(|fault| fault.summary(&path, &text)).collect();
        Err(ProblemError { full: full.join("\n\n"), discreet: discreet.join("\n") })
    }
}

fn read(manifest: Manifest, mut reader: Reader) -> Option<Problem> {
    let mut cargo = manifest.cargo.as_ref().map(|cargo| CargoTask::read(&manifest, cargo, &mut reader));
    let (reference, starter) = match &mut cargo {
        Some(task) => {
            (task.read_reference(&manifest, &mut reader), task.project.starters().next().map(|(_, file)| file.clone()))
        }
        None => {
            let usual_reference = reader.source_in_any_language("reference");
            (reader.named_source(&manifest.reference).or(usual_reference), reader.source_in_any_language("starter"))
        }
    };
    let mut solution = |name: &Option<Placed<String>>, reader: &mut Reader| match &mut cargo {
        Some(task) => task.read_solution(name.as_ref()?, reader),
        None => reader.named_source(name),
    };
    let mistakes = manifest.mistakes.iter();
    let mistakes = mistakes
        .filter_map(|mistake| read_mistake(mistake, solution(&mistake.file, &mut reader), &mut reader))
        .collect();
    let solutions = manifest.solutions.iter().filter_map(|own| solution(&own.file, &mut reader)).collect();
    let limits = read_limits(&manifest.limits);
    let rust = read_rust(&manifest.rust);
    let rules = read_rules(&manifest.rules, reader.faults);
    let kind = match (cargo, &manifest.signature) {
        (Some(task), _) => Kind::Cargo(task.into()),
        (None, Some(signature)) => Kind::Function(FunctionTask::read(&manifest, signature, rust, &mut reader)?.into()),
        (None, None) => Kind::Streams(StreamsTask::read(&manifest, rust, &mut reader).into()),
    };
    if !matches!(&kind, Kind::Function(task) if task.signature().several().is_some()) {
        for block in &manifest.generate {
            reader.refuse("function", block.function.as_ref(), ("chooses among several functions", "remove it"));
        }
    }
    if !matches!(kind, Kind::Cargo(_)) {
        for group in &manifest.groups {
            reader.refuse(
                "tests",
                Some(&group.tests),
                ("names the tests of a Cargo problem", "name the group in each test"),
            );
        }
        check_tests(&manifest, &kind, reference.is_some(), &mut reader);
    }
    if let (Kind::Streams(task), []) = (&kind, &reader.faults.0[..]) {
        task.check(&manifest, limits, reference.is_some(), &mut reader);
    }
    if *manifest.practice && !matches!(reader.files.stream(PRACTICE_FILE, true), Ok(Some(Stream::File(_)))) {
        reader.faults.add(
            manifest.practice.span(),
            format!("{PRACTICE_FILE} is missing or damaged"),
            "fetch this problem again",
        );
    }
    let sweep = manifest.sweep.then(|| Label {
        name: "small inputs".into(),
        group: costliest(&reader.groups),
        hidden: true,
        explanation: None,
        line: reader.line(manifest.sweep.span()),
    });
    Some(Problem {
        sweep,
        slug: reader.files.slug.clone(),
        title: manifest.title.unwrap_or_default(),
        summary: manifest.summary,
        tags: manifest.tags,
        difficulty: manifest.difficulty,
        points: manifest.points.unwrap_or(DEFAULT_POINTS),
        minutes: manifest.minutes,
        statement: manifest.statement.unwrap_or_default(),
        hints: manifest.hints,
        editorial: manifest.editorial,
        source: manifest.source,
        license: manifest.license,
        // Another language would be a way round the rules.
        languages: if manifest.languages.is_empty() && !rules.is_empty() {
            vec!["rust".into()]
        } else {
            manifest.languages
        },
        counterexamples: manifest.counterexamples.unwrap_or(true),
        published: manifest.published || *manifest.practice,
        practice: *manifest.practice,
        groups: reader.groups,
        digest: reader.files.digest(),
        files: reader.files,
        kind,
        limits,
        rules,
        reference,
        solutions,
        mistakes,
        starter,
    })
}

/// What no single key shows.
fn check_tests(manifest: &Manifest, kind: &Kind, has_reference: bool, reader: &mut Reader) {
    let (labels, faults) = (kind.labels(), &mut *reader.faults);
    // In a dialogue the checker needs no answer.
    let needs_answers = !matches!(kind, Kind::Streams(task) if task.protocol.is_dialogue());
    let written: Vec<_> =
        if needs_answers { manifest.examples.iter().chain(&manifest.tests).collect() } else { Vec::new() };
    let unanswered =
        written.into_iter().filter(|test| test.output.is_none() && test.output_file.is_none() && test.folder.is_none());
    let made = manifest.generate.iter().map(Placed::span).chain(manifest.sweep.then(|| manifest.sweep.span()));
    if !has_reference && let Some(span) = unanswered.map(Placed::span).chain(made).next() {
        let help = format!("add {}, or give every test its `output`", reader.files.shown("reference.rs"));
        faults.add(span, "this needs an answer, but there is no reference.rs", help);
    }
    let compare = &manifest.compare;
    let is_loose = compare.tolerance.is_some_and(|error| error > 0.0)
        || compare.unordered.as_ref().is_some_and(|level| level.number() > 0);
    if kind.checker().is_some() && is_loose {
        faults.add(compare.span(), "a checker decides alone", "remove `tolerance` and `unordered`, or the checker");
    }
    if labels.len() + kind.generated().iter().map(|block| block.count).sum::<usize>() > MAX_TESTS {
        faults.add(None, format!("there are more than the limit of {MAX_TESTS} tests"), "lower a `count`");
    }
    // A faulty test is not among the labels, which would make the checks below complain twice.
    let is_sound = faults.0.is_empty();
    let lists_none = manifest.examples.is_empty() && manifest.signature.is_some();
    // `examples = []` says that none is meant.
    let needs_none = manifest.examples.span().is_some() && !labels.is_empty();
    if lists_none || is_sound && !needs_none && labels.iter().all(|label| label.hidden) {
        faults.add(None, "there is no example", "add an [[examples]] table with an `input` and an `output`");
    }
    let used: Vec<_> =
        labels.iter().map(|label| label.group).chain(kind.generated().iter().map(|block| block.group)).collect();
    for (index, group) in manifest.groups.iter().enumerate() {
        if is_sound && !*manifest.practice && !used.contains(&index) {
            let span = group.name.as_ref().and_then(Placed::span);
            faults.add(span, "this group has no tests", "name it in a test's `group`, or remove it");
        }
    }
}

fn read_groups(written: &[Placed<format::Group>], faults: &mut Faults) -> Vec<Group> {
    let Some(span) = written.first().map(Placed::span) else {
        return vec![Group::plain("tests")];
    };
    let mut groups: Vec<Group> = Vec::new();
    for group in written {
        let earlier: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
        let mut requires = Vec::new();
        for name in group.requires.iter() {
            match names::position(name, &earlier) {
                Some(index) => requires.push(index),
                None => faults.add(
                    group.requires.span(),
                    format!("no earlier group is called `{name}`"),
                    names::suggest(name, &earlier),
                ),
            }
        }
        let name = group.name.as_deref().cloned().unwrap_or_default();
        let weight = group.weight.unwrap_or(1);
        if group.optional && weight > 0 {
            faults.add(group.span(), "an `optional` group has no share of the points", "set `weight = 0`");
        }
        groups.push(Group { name, weight, all_or_nothing: group.all_or_nothing, optional: group.optional, requires });
    }
    if let Some(name) = names::first_repeated(groups.iter().map(|group| &group.name)) {
        faults.add(span, format!("two groups are called `{name}`"), "rename one");
    } else if groups.len() > MAX_GROUPS {
        faults.add(span, format!("there are more than the limit of {MAX_GROUPS} groups"), "merge some");
    } else if groups.iter().all(|group| group.weight == 0) {
        faults.add(span, "every group has a weight of 0", "give one a share of the points");
    }
    groups
}

fn read_mistake(mistake: &format::Mistake, source: Option<Source>, reader: &mut Reader) -> Option<Mistake> {
    let keys = Verdict::OF_MISTAKES.map(Verdict::key);
    let mut verdicts = |key: &str, written: &Placed<Vec<String>>| {
        let named = |name: &String| {
            names::position(name, &keys.each_ref().map(String::as_str)).map(|index| Verdict::OF_MISTAKES[index])
        };
        written.iter().map(named).collect::<Option<Vec<_>>>().unwrap_or_else(|| {
            let help = format!("choose from {}", names::quoted(&keys));
            reader.faults.add(written.span(), format!("`{key}` has a verdict that a mistake cannot get"), help);
            Vec::new()
        })
    };
    let (any_of, permitted) = (verdicts("any_of", &mistake.any_of), verdicts("permitted", &mistake.permitted));
    Some(Mistake {
        source: source?,
        verdict: mistake.verdict.or(any_of.first().copied()).unwrap_or(Verdict::WrongAnswer),
        any_of,
        permitted,
        message: mistake.message.clone(),
    })
}

fn read_limits(written: &format::Limits) -> Limits {
    let default = Limits::default();
    Limits {
        time_ms: written.time_ms.unwrap_or(default.time_ms),
        memory_mib: written.memory_mib.unwrap_or(default.memory_mib),
        output_mib: written.output_mib.unwrap_or(default.output_mib),
        compile_ms: written.compile_ms.unwrap_or(default.compile_ms),
        time_factors: written.time_factors.unwrap_or(default.time_factors),
    }
}

fn read_rules(written: &Placed<format::CodeRules>, faults: &mut Faults) -> CodeRules {
    let forbid = &written.forbid;
    if forbid.len() > MAX_FORBIDDEN {
        faults.add(
            forbid.span(),
            format!("`forbid` has more than the limit of {MAX_FORBIDDEN} entries"),
            "remove some",
        );
    } else if let Some(item) = forbid.iter().find(|item| !CodeRules::is_well_formed(item)) {
        let help = "write `unsafe`, a method such as `slice::sort`, or a whole path such as `std::vec::Vec::dedup`";
        faults.add(forbid.span(), format!("`{item}` is not the path of an item in `std`"), help);
    }
    let rules = CodeRules {
        forbid: forbid.to_vec(),
        clippy: written.clippy.unwrap_or(0),
        rustfmt: written.rustfmt.unwrap_or(0),
    };
    if rules.clippy.saturating_add(rules.rustfmt) >= 100 {
        faults.add(written.span(), "`clippy` and `rustfmt` leave no points for the tests", "lower them");
    }
    rules
}

fn read_rust(written: &format::Rust) -> RustOptions {
    let default = RustOptions::default();
    RustOptions {
        edition: written.edition.as_ref().and_then(|year| year.0.parse().ok()),
        overflow_checks: written.overflow_checks.unwrap_or(default.overflow_checks),
    }
}
