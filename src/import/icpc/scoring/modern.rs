//! Scoring in the 2025-09 format: one level of groups below `secret`.

use std::collections::BTreeMap;

use super::group::Group;
use crate::import::error::{Error, refusal, unsupported};
use crate::import::icpc::settings::{MODERN_FILE, Settings};
use crate::import::icpc::test_data::{Folder, SAMPLE, SECRET};
use crate::import::icpc::yaml::Node;

#[derive(Clone, Copy, PartialEq)]
enum Aggregation {
    PassFail,
    Sum,
    Min,
}

fn settings_path(folder: &Folder) -> String {
    folder.settings_path(MODERN_FILE)
}

/// In this folder or any below it.
pub fn check_no_scoring(folder: &Folder, next_step: &str) -> Result<(), Error> {
    let settings = folder.find_settings(Settings::has_modern_scoring);
    settings.map_or(Ok(()), |settings| Err(refusal(&settings.path, "scoring cannot be set here", next_step)))
}

/// A folder without settings only tidies its tests away.
fn subgroups(secret: &Folder) -> Vec<&Folder> {
    secret.folders().filter(|folder| folder.settings.is_some()).collect()
}

/// What a validator's score is out of, by test.
pub fn max_scores(root: &Folder) -> Result<BTreeMap<usize, f64>, Error> {
    let Some(secret) = root.folder(SECRET) else { return Ok(BTreeMap::new()) };
    let mut scores = BTreeMap::new();
    for folder in Some(subgroups(secret)).filter(|groups| !groups.is_empty()).unwrap_or(vec![secret]) {
        let tests = folder.tests();
        let most = match aggregation(folder)? {
            Aggregation::PassFail => continue,
            Aggregation::Sum => bounded_score(folder)? / tests.len() as f64,
            Aggregation::Min => bounded_score(folder)?,
        };
        scores.extend(tests.into_iter().map(|test| (test, most)));
    }
    Ok(scores)
}

pub fn groups(root: &Folder, validator_scores: bool) -> Result<Vec<Group>, Error> {
    const MOVE_IT: &str = "Nested groups are not supported; set it for data/secret or a folder directly in it";
    if root.settings.as_ref().is_some_and(Settings::has_modern_scoring) {
        return Err(refusal(settings_path(root), "scoring cannot be set here", "Move it to data/secret"));
    }
    let mut groups = Vec::new();
    if let Some(sample) = root.folder(SAMPLE) {
        check_no_scoring(sample, "Remove it, since samples never score")?;
        groups.push(Group::whole(sample, 0.0));
    }
    let Some(secret) = root.folder(SECRET) else { return Ok(groups) };
    secret.folders().flat_map(Folder::folders).try_for_each(|nested| check_no_scoring(nested, MOVE_IT))?;
    let (subgroups, first) = (subgroups(secret), groups.len());
    if subgroups.is_empty() {
        groups.push(group(secret, requirements(secret, &groups)?, &groups)?);
        return Ok(groups);
    } else if subgroups.len() < secret.items.len() {
        let next_step = "Put every test in a folder that has a test_group.yaml";
        return Err(refusal(format!("{SECRET}/"), "it holds both groups and tests outside them", next_step));
    }
    let shared = requirements(secret, &groups)?;
    for folder in subgroups {
        let required = [shared.clone(), requirements(folder, &groups)?].concat();
        groups.push(group(folder, required, &groups)?);
    }
    let secret_groups = groups.split_off(first);
    Ok([groups, aggregate(secret, secret_groups, validator_scores)?].concat())
}

fn aggregate(secret: &Folder, groups: Vec<Group>, validator_scores: bool) -> Result<Vec<Group>, Error> {
    let scores = || groups.iter().map(|group| group.score);
    let (aggregation, limit) = (aggregation(secret)?, max_score(secret)?);
    // The least share is the least score only if all are out of the same.
    let is_uneven = validator_scores && groups.windows(2).any(|pair| pair[0].score != pair[1].score);
    let full = match aggregation {
        Aggregation::Sum => scores().sum(),
        _ if is_uneven || groups.iter().any(|group| !group.all_or_nothing) => {
            let feature = "`min` and `pass-fail` scores over groups with partial scores";
            return Err(unsupported(settings_path(secret), feature));
        }
        Aggregation::Min => scores().fold(f64::INFINITY, f64::min),
        Aggregation::PassFail => bounded_score(secret)?,
    };
    if let Some(limit) = limit.filter(|limit| full > *limit) {
        let cause = format!("the groups are worth {full}, more than the `max_score` of {limit}");
        return Err(refusal(settings_path(secret), cause, "Correct one of them"));
    } else if aggregation == Aggregation::Sum {
        return Ok(groups);
    }
    let needs_sample = groups.iter().any(|group| group.requires.iter().any(|name| name == "sample"));
    let requires = if needs_sample { vec!["sample".into()] } else { Vec::new() };
    Ok(vec![Group { requires, ..Group::whole(secret, full) }])
}

/// An `all_or_nothing` group earns the least of its tests' shares.
fn group(folder: &Folder, required: Vec<usize>, earlier: &[Group]) -> Result<Group, Error> {
    let all_or_nothing = aggregation(folder)? != Aggregation::Sum;
    let mut group = Group { all_or_nothing, ..Group::whole(folder, bounded_score(folder)?) };
    required.iter().filter_map(|index| earlier.get(*index)).for_each(|earlier| group.require(earlier));
    Ok(group)
}

/// Indices into `earlier`.
fn requirements(folder: &Folder, earlier: &[Group]) -> Result<Vec<usize>, Error> {
    let names = folder.settings.as_ref().and_then(|settings| settings.require_pass.as_ref()).map(Node::items);
    let find = |name: &String| {
        earlier.iter().position(|group| group.name == *name).ok_or_else(|| {
            let cause = format!("`require_pass` names `{name}`, which is not an earlier group");
            refusal(settings_path(folder), cause, "Write `sample`, or a name such as `secret/group1`")
        })
    };
    names.iter().flatten().map(find).collect()
}

fn aggregation(folder: &Folder) -> Result<Aggregation, Error> {
    match folder.settings.as_ref().and_then(|settings| settings.score_aggregation.as_deref()) {
        None if folder.path == SECRET => Ok(Aggregation::Sum),
        None | Some("pass-fail") => Ok(Aggregation::PassFail),
        Some("sum") => Ok(Aggregation::Sum),
        Some("min") => Ok(Aggregation::Min),
        Some(other) => {
            let cause = format!("`score_aggregation` is `{other}`");
            Err(refusal(settings_path(folder), cause, "Use `pass-fail`, `sum` or `min`"))
        }
    }
}

/// `None` is unbounded.
fn max_score(folder: &Folder) -> Result<Option<f64>, Error> {
    match folder.settings.as_ref().and_then(|settings| settings.max_score.as_deref()) {
        None if folder.path == SECRET => Ok(Some(100.0)),
        None | Some("unbounded") => Ok(None),
        Some(written) => match written.parse::<u32>() {
            Ok(score) => Ok(Some(score.into())),
            Err(_) => Err(refusal(settings_path(folder), format!("`max_score` is `{written}`"), "Give a whole number")),
        },
    }
}

fn bounded_score(folder: &Folder) -> Result<f64, Error> {
    let cause = "unbounded scores are not supported, since there would be no full marks";
    max_score(folder)?.ok_or_else(|| refusal(settings_path(folder), cause, "Give the group a `max_score`"))
}
