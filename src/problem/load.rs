//! Builds a [`Problem`] from its files, or reports all of its faults together.

use toml::de::DeTable;

use super::document::{Faults, Table};
use super::tests_table::TestReader;
use super::{
    DIFFICULTIES, Files, MANIFEST, Mistake, Problem, ProblemError, WrittenTest, keys, rules, shape, stream_tests,
};
use crate::model::constraints::Constraints;
use crate::model::interface::{Comparison, Interface, RustOptions, Source};
use crate::model::limits::{Limits, MIB};
use crate::model::names;
use crate::model::score::{Group, MAX_GROUPS};
use crate::model::signature::Signature;
use crate::model::stream::Stream;
use crate::model::verdict::Verdict;

/// A file such as `reference.md` is a note, not a program.
const NOT_CODE: &[&str] = &["md", "txt", "pdf", "h", "hpp", "o", "exe", "out", "bak", "orig", "class"];
const MAX_TESTS: usize = 5000;
const MAX_FAULTS_SHOWN: usize = 30;

impl TryFrom<Files> for Problem {
    type Error = ProblemError;

    fn try_from(mut files: Files) -> Result<Self, ProblemError> {
        let (path, mut faults) = (files.shown(MANIFEST), Faults::default());
        let text = match files.read(MANIFEST) {
            Ok(Some(text)) => text.to_owned(),
            Ok(None) => return Err(ProblemError::plain(format!("{path} is missing; add it, or remove the folder"))),
            Err(cause) => return Err(ProblemError::plain(format!("{path}: {cause}"))),
        };
        let (document, syntax_errors) = DeTable::parse_recoverable(&text);
        // What follows a syntax error is guesswork, so only the first on each line is shown, and nothing else.
        for error in &syntax_errors {
            faults.add(
                error.span(),
                format!("this is not valid TOML: {}", error.message()),
                "check the quotes, brackets and commas here",
            );
        }
        faults
            .0
            .dedup_by_key(|fault| fault.start().map(|start| text.get(..start).and_then(|before| before.rfind('\n'))));
        let root = Table { entries: document.get_ref(), span: None };
        match syntax_errors.is_empty().then(|| read(&root, &text, files, &mut faults)).flatten() {
            Some(problem) if faults.0.is_empty() => Ok(problem),
            _ => {
                faults.0.sort_by_key(|fault| fault.start());
                let mut shown: Vec<_> =
                    faults.0.iter().take(MAX_FAULTS_SHOWN).map(|fault| fault.render(&path, &text)).collect();
                let unshown = faults.0.len() - shown.len();
                shown.extend((unshown > 0).then(|| format!("… and {}", names::count(unshown, "more error"))));
                let discreet: Vec<_> =
                    faults.0.iter().take(MAX_FAULTS_SHOWN).map(|fault| fault.summary(&path, &text)).collect();
                Err(ProblemError { full: shown.join("\n\n"), discreet: discreet.join("\n") })
            }
        }
    }
}

pub fn trait_name(slug: &str, written: Option<String>) -> String {
    let derived = names::camel_case(slug);
    // A folder such as `3sum` must still give a name.
    written.unwrap_or_else(|| if names::is_identifier(&derived) { derived } else { format!("Problem{derived}") })
}

fn read(root: &Table, text: &str, mut files: Files, faults: &mut Faults) -> Option<Problem> {
    shape::check(root, keys::PROBLEM, faults);
    let is_streams = root.get("signature").is_none();
    check_kind(root, is_streams, faults);
    let groups = groups(root, faults);
    let mistakes = root.tables("mistakes").iter().filter_map(|table| mistake(table, &mut files, faults)).collect();
    let compare = root.table("compare");
    let beside = files.list("");
    let [reference, validator, generator, starter, unnamed_checker] =
        ["reference", "validator", "generator", "starter", "checker"].map(|stem| {
            // Helpers are typed by the signature, and so are Rust. The rest may be in any language.
            let is_free = ["reference", "starter"].contains(&stem) || is_streams && stem == "checker";
            let is_named = |name: &&String| {
                name.split_once('.')
                    .is_some_and(|(own, end)| own == stem && !NOT_CODE.contains(&end) && !end.contains('.'))
                    && !crate::disk::is_image(name.as_ref())
            };
            let rust = format!("{stem}.rs");
            let name = beside.iter().find(is_named).filter(|_| is_free && !beside.contains(&rust)).unwrap_or(&rust);
            let source = files
                .source(name)
                .map_err(|cause| faults.add(None, format!("cannot use {name}: {cause}"), "correct that file"));
            source.ok().flatten().filter(|_| is_free || !is_streams)
        });
    let reference = named_source(root, "reference", &mut files, faults).or(reference);
    let solutions =
        root.tables("solutions").iter().filter_map(|table| named_source(table, "file", &mut files, faults)).collect();
    let checker =
        compare.as_ref().and_then(|compare| named_source(compare, "checker", &mut files, faults)).or(unnamed_checker);
    let beside_checker =
        compare.iter().flat_map(|compare| compare.texts("checker_files").into_iter().map(move |name| (compare, name)));
    let checker_files = beside_checker
        .filter_map(|(compare, name)| listed_source(compare, "checker_files", &name, &mut files, faults))
        .collect();
    let trait_name = trait_name(&files.slug, root.text("trait"));
    if !names::is_identifier(&trait_name) || ["Solution", "ListNode", "TreeNode"].contains(&trait_name.as_str()) {
        faults.add(
            root.span_of("trait"),
            format!("`{trait_name}` cannot be the trait's name"),
            "set `trait` to a name in CamelCase",
        );
    }
    let signature = if is_streams { Ok(Stream::signature()) } else { root.text("signature")?.parse::<Signature>() };
    let signature = signature.map_err(|cause| {
        faults.add(
            root.span_of("signature"),
            format!("in the signature, {cause}"),
            "write it like \"fn sum(xs: Vec<i32>) -> i64\"",
        );
    });
    let signature = signature.ok()?;

    let faults_before = faults.0.len();
    let constraints =
        rules::read(root.table("constraints").filter(|_| !is_streams), &Constraints::default(), &signature, faults);
    // A faulty constraint would otherwise be reported again as a missing one.
    let has_generator = generator.is_some() || faults.0.len() > faults_before;
    let line_ends = text.match_indices('\n').map(|(offset, _)| offset).collect();
    let mut reader = TestReader {
        signature: &signature,
        constraints: &constraints,
        groups: &groups,
        has_generator,
        line_ends,
        files: &mut files,
        faults,
    };
    let (tests, generate) = if is_streams {
        (reader.streams(root, checker.is_some()), Vec::new())
    } else {
        (reader.written(root), reader.generated(root))
    };
    let (limits, rust) = (root.table("limits"), root.table("rust"));
    let problem = Problem {
        slug: files.slug.clone(),
        title: root.text("title").unwrap_or_default(),
        summary: root.text("summary"),
        tags: root.texts("tags"),
        difficulty: root.one_of("difficulty", &DIFFICULTIES).map(|index| DIFFICULTIES[index].into()),
        points: root.integer("points").unwrap_or(100),
        minutes: root.integer("minutes"),
        statement: root.text("statement").unwrap_or_default(),
        hints: root.texts("hints"),
        editorial: root.text("editorial"),
        limits: limits.as_ref().map(read_limits).unwrap_or_default(),
        comparison: compare
            .map(|compare| comparison(&compare, &signature, checker.is_some(), faults))
            .unwrap_or_default(),
        interface: Interface { trait_name, signature, rust: rust.as_ref().map(rust_options).unwrap_or_default() },
        counterexamples: root.flag("counterexamples").unwrap_or(true),
        published: root.flag("published").unwrap_or(false),
        digest: files.digest(),
        flags: stream_tests::shared_flags(root),
        languages: root.texts("languages"),
        credits: ["source", "license"].map(|key| root.text(key)),
        solutions,
        checker_files,
        constraints,
        groups,
        tests,
        generate,
        mistakes,
        reference,
        checker,
        validator,
        generator,
        starter,
        files,
    };
    check_whole(&problem, root, faults);
    Some(problem)
}

/// Some keys belong to only one kind of problem.
fn check_kind(root: &Table, is_streams: bool, faults: &mut Faults) {
    let (keys, message, help): (&[&str], _, _) = match is_streams {
        true => {
            (&["constraints", "generate", "trait", "unordered"], "needs a `signature`", "add one, or remove this key")
        }
        false => {
            (&["folder", "flags", "checker_files"], "is for stdin/stdout problems", "remove it, or the `signature`")
        }
    };
    let tables = [root.clone()]
        .into_iter()
        .chain(root.table("compare"))
        .chain(root.tables("examples"))
        .chain(root.tables("tests"));
    for table in tables {
        for key in keys.iter().filter(|key| table.get(key).is_some()) {
            faults.add(table.span_of(key), format!("`{key}` {message}"), help);
        }
    }
    if !is_streams && root.get("examples").is_none() {
        faults.add(None, "there is no example", "add an [[examples]] table with an `input` and an `output`");
    }
}

/// What no single key shows.
fn check_whole(problem: &Problem, root: &Table, faults: &mut Faults) {
    let written = || root.tables("examples").into_iter().chain(root.tables("tests"));
    let mut unanswered = written()
        .filter(|test| test.get("output").or(test.get("output_file")).or(test.get("folder")).is_none())
        .chain(root.tables("generate"));
    if let Some(test) = unanswered.next().filter(|_| problem.reference.is_none()) {
        let help = format!("add {}, or give every test its `output`", problem.files.shown("reference.rs"));
        faults.add(test.span, "this needs an answer, but there is no reference.rs", help);
    }
    if problem.tests.len() + problem.generate.iter().map(|block| block.count).sum::<usize>() > MAX_TESTS {
        faults.add(None, format!("there are more than the limit of {MAX_TESTS} tests"), "lower a `count`");
    }
    if !faults.0.is_empty() {
        return;
    }
    if let Some(test) = problem.tests.iter().find(|test| test.output.is_none() && problem.reference.is_none()) {
        faults.add(None, format!("`{}` has no .ans file, and there is no reference", test.name), "add one of them");
    }
    // Every right program would pass the limit.
    let is_too_long = |test: &&WrittenTest| {
        let length = test.output.as_ref().map_or(0, |answer| problem.files.length(&Stream::of(answer)));
        length > problem.limits.output_mib * MIB
    };
    let is_compared = problem.signature().is_streams() && problem.checker.is_none();
    if let Some(test) = problem.tests.iter().filter(|_| is_compared).find(is_too_long) {
        let message = format!(
            "the answer to `{}` is longer than the output limit of {} MiB",
            test.name, problem.limits.output_mib
        );
        faults.add(root.span_of("limits"), message, "raise `output_mib` under [limits]");
    }
    if problem.examples().next().is_none() {
        faults.add(root.span_of("examples"), "there is no example", "add one with an `input` and an `output`");
    }
    let used = || problem.tests.iter().map(|test| test.group).chain(problem.generate.iter().map(|block| block.group));
    for (index, table) in root.tables("groups").into_iter().enumerate() {
        if !used().any(|group| group == index) {
            faults.add(table.span_of("name"), "this group has no tests", "name it in a test's `group`, or remove it");
        }
    }
}

fn groups(root: &Table, faults: &mut Faults) -> Vec<Group> {
    let mut groups: Vec<Group> = Vec::new();
    for table in root.tables("groups") {
        let earlier: Vec<_> = groups.iter().map(|group| group.name.as_str()).collect();
        let required = |name: &String| {
            let missing = || {
                faults.add(
                    table.span_of("requires"),
                    format!("no earlier group is called `{name}`"),
                    names::suggest(name, &earlier),
                )
            };
            names::position(name, &earlier).ok_or_else(missing).ok()
        };
        let requires = table.texts("requires").iter().filter_map(required).collect();
        let (name, weight) = (table.text("name").unwrap_or_default(), table.integer("weight").unwrap_or(1));
        groups.push(Group { name, weight, all_or_nothing: table.flag("all_or_nothing").unwrap_or(false), requires });
    }
    let span = root.span_of("groups");
    if groups.is_empty() {
        return vec![Group { name: "tests".into(), weight: 1, all_or_nothing: false, requires: Vec::new() }];
    } else if let Some(name) = names::first_repeated(groups.iter().map(|group| &group.name)) {
        faults.add(span, format!("two groups are called `{name}`"), "rename one");
    } else if groups.len() > MAX_GROUPS {
        faults.add(span, format!("there are more than the limit of {MAX_GROUPS} groups"), "merge some");
    } else if groups.iter().all(|group| group.weight == 0) {
        faults.add(span, "every group has a weight of 0", "give one a share of the points");
    }
    groups
}

fn named_source(table: &Table, key: &str, files: &mut Files, faults: &mut Faults) -> Option<Source> {
    listed_source(table, key, &table.text(key)?, files, faults)
}

fn listed_source(table: &Table, key: &str, name: &str, files: &mut Files, faults: &mut Faults) -> Option<Source> {
    let source = files.source(name).and_then(|source| source.ok_or_else(|| "there is no such file".into()));
    let help = "give the path of a source file, relative to problem.toml";
    source.map_err(|cause| faults.add(table.span_of(key), format!("cannot use `{name}`: {cause}"), help)).ok()
}

fn mistake(table: &Table, files: &mut Files, faults: &mut Faults) -> Option<Mistake> {
    let named =
        |name: &str| Verdict::OF_MISTAKES.into_iter().find(|verdict| names::fold(verdict.label()) == names::fold(name));
    let [any_of, permitted] = ["any_of", "permitted"].map(|key| {
        let verdicts: Option<Vec<_>> = table.texts(key).iter().map(|name| named(name)).collect();
        let help = || format!("choose from {}", names::quoted(&Verdict::OF_MISTAKES.map(Verdict::key)));
        verdicts
            .ok_or_else(|| {
                faults.add(table.span_of(key), format!("`{key}` has a verdict that a mistake cannot get"), help())
            })
            .unwrap_or_default()
    });
    let verdict =
        table.text("verdict").and_then(|name| named(&name)).or(any_of.first().copied()).unwrap_or(Verdict::WrongAnswer);
    Some(Mistake {
        source: named_source(table, "file", files, faults)?,
        verdict,
        any_of,
        permitted,
        message: table.text("message"),
    })
}

fn read_limits(table: &Table) -> Limits {
    let default = Limits::default();
    Limits {
        time_ms: table.integer("time_ms").unwrap_or(default.time_ms),
        memory_mib: table.integer("memory_mib").unwrap_or(default.memory_mib),
        output_mib: table.integer("output_mib").unwrap_or(default.output_mib),
        compile_ms: table.integer("compile_ms").unwrap_or(default.compile_ms),
        time_factors: table.flag("time_factors").unwrap_or(default.time_factors),
    }
}

fn rust_options(table: &Table) -> RustOptions {
    let default = RustOptions::default();
    RustOptions {
        edition: table.integer("edition").or_else(|| table.text("edition")?.parse().ok()).unwrap_or(default.edition),
        overflow_checks: table.flag("overflow_checks").unwrap_or(default.overflow_checks),
    }
}

fn comparison(table: &Table, signature: &Signature, has_checker: bool, faults: &mut Faults) -> Comparison {
    let comparison =
        Comparison { tolerance: table.fraction("tolerance").unwrap_or(0.0), unordered: table.level("unordered") };
    let levels = signature.output.sortable_levels() - usize::from(signature.design().is_some());
    if comparison.unordered > levels && !signature.is_streams() {
        let message = format!("the answer has fewer than {} of vectors", names::count(comparison.unordered, "level"));
        faults.add(table.span_of("unordered"), message, "lower or remove `unordered`");
    }
    if has_checker && comparison != Comparison::default() {
        faults.add(table.span.clone(), "a checker decides alone", "remove `tolerance` and `unordered`, or the checker");
    }
    comparison
}
