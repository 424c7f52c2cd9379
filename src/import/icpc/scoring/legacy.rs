//! Scoring in the legacy format: a tree of folders, each folded by the default grader.
//!
//! Each folder is summarised, from the leaves up, as flat groups that always give its score. A folder that has no
//! such summary is an error only if its partial scores can reach the top, since a rejected submission has no score.

use std::collections::BTreeMap;

use super::group::Group;
use super::rules::{Fold, Grader, Rules, settings_path};
use crate::import::error::{Error, refusal};
use crate::import::icpc::test_data::{Folder, Item, SAMPLE};
use crate::import::omissions::Omissions;

#[derive(Clone, Copy, PartialEq)]
enum Accepted {
    Always,
    IfAllPass,
    Otherwise,
}

struct Summary {
    /// The score when every test passes.
    full: f64,
    accepted: Accepted,
    /// These give 0 whenever the folder is rejected, unless the top folder forgives that.
    groups: Result<Vec<Group>, Error>,
    is_test: bool,
}

/// A pass-fail problem must need every test.
pub fn check_pass_fail(folder: &Folder, rules: Rules) -> Result<(), Error> {
    let Grader { always_accepts, accepts_if_any, ignores_sample, .. } = rules.within(folder)?.grader;
    if always_accepts || accepts_if_any || ignores_sample {
        let cause = "`grader_flags` that forgive failed tests are not supported in a pass-fail problem";
        return Err(refusal(settings_path(folder), cause, "Remove them, or set `type: scoring` in problem.yaml"));
    }
    folder.folders().try_for_each(|inner| check_pass_fail(inner, rules))
}

/// Whether a failed test costs more than its own score, or than that of a folder whose score is the least.
pub fn forfeits_scores(folder: &Folder, inherited: Rules) -> Result<bool, Error> {
    let rules = inherited.within(folder)?;
    let Grader { fold, always_accepts, accepts_if_any, ignores_sample } = rules.grader;
    let is_forgiving = always_accepts || accepts_if_any || ignores_sample && folder.path == "data";
    let mut forfeits = fold != Fold::Min && folder.items.len() > 1 && (rules.stops_at_rejection || !is_forgiving);
    for inner in folder.folders().filter(|inner| inner.path != SAMPLE) {
        forfeits |= forfeits_scores(inner, rules)?;
    }
    Ok(forfeits)
}

/// What a validator's score is out of, by test.
pub fn max_scores(folder: &Folder, inherited: Rules) -> Result<BTreeMap<usize, f64>, Error> {
    let (rules, mut scores) = (inherited.within(folder)?, BTreeMap::new());
    for item in &folder.items {
        match item {
            Item::Test(index) => scores.extend([(*index, rules.test_score(folder)?)]),
            Item::Folder(inner) if rules.grader.ignores_sample && inner.path == SAMPLE => {}
            Item::Folder(inner) => scores.append(&mut max_scores(inner, rules)?),
        }
    }
    Ok(scores)
}

pub fn groups(root: &Folder, inherited: Rules, left_out: &mut Omissions) -> Result<Vec<Group>, Error> {
    let mut rules = inherited.within(root)?;
    let grader = rules.grader;
    rules.forgives_all = grader.always_accepts;
    let can_reject = !grader.always_accepts && (grader.ignores_sample || !grader.accepts_if_any);
    let mut parts = Vec::new();
    for folder in root.folders() {
        let is_ignored = grader.ignores_sample && folder.path == SAMPLE;
        let mut part = summarise(folder, if is_ignored { rules.unscored() } else { rules })?;
        if is_ignored {
            let accepted = if rules.stops_at_rejection { part.accepted } else { Accepted::Always };
            part = Summary { full: 0.0, accepted, groups: Ok(vec![Group::whole(folder, 0.0)]), is_test: false };
        } else if can_reject && part.accepted == Accepted::IfAllPass {
            if part.groups.is_err() && folder.path != SAMPLE {
                left_out
                    .add("data/", "partial scores, since any failed test rejects a submission without `always_accept`");
            }
            part.groups = Ok(vec![Group::whole(folder, part.full)]);
        }
        parts.push(part);
    }
    if grader.ignores_sample {
        rules.grader.fold = Fold::Sum;
    }
    if can_reject && parts.iter().all(|part| part.accepted == Accepted::IfAllPass) {
        return Ok(vec![Group::whole(root, rules.grader.fold.of(&parts))]);
    } else if can_reject
        && matches!(&parts[..], [sample, secret] if sample.full > 0.0 && secret.accepted != Accepted::Always)
    {
        let cause = "samples that score only when the secret tests are accepted are not supported";
        return Err(refusal(settings_path(root), cause, "Add `ignore_sample` to `grader_flags`"));
    }
    // What is left of a rejection at the top is that failed samples forfeit the rest.
    rules.stops_at_rejection |= can_reject;
    rules.grader.always_accepts = true;
    let summary = combine(root, rules, parts);
    rules.check_full_score(root, summary.full)?;
    summary.groups
}

fn summarise(folder: &Folder, inherited: Rules) -> Result<Summary, Error> {
    let rules = inherited.within(folder)?;
    let part = |item: &Item| match item {
        Item::Folder(inner) => summarise(inner, rules),
        Item::Test(index) => {
            let (name, score) = (folder.name().into(), rules.test_score(folder)?);
            let group = Group { name, tests: vec![*index], all_or_nothing: true, requires: Vec::new(), score };
            Ok(Summary { full: score, accepted: Accepted::IfAllPass, groups: Ok(vec![group]), is_test: true })
        }
    };
    let summary = combine(folder, rules, folder.items.iter().map(part).collect::<Result<_, _>>()?);
    rules.check_full_score(folder, summary.full)?;
    Ok(summary)
}

fn combine(folder: &Folder, rules: Rules, parts: Vec<Summary>) -> Summary {
    let all_are = |accepted| parts.iter().all(|part| part.accepted == accepted);
    let accepted = if rules.grader.always_accepts || all_are(Accepted::Always) {
        Accepted::Always
    } else if all_are(Accepted::IfAllPass) && (!rules.grader.accepts_if_any || parts.len() == 1) {
        Accepted::IfAllPass
    } else {
        Accepted::Otherwise
    };
    let full = rules.grader.fold.of(&parts);
    let is_all_or_nothing = |part: &Summary| matches!(part.groups.as_deref(), Ok([only]) if only.all_or_nothing);
    let is_worthless = parts.iter().all(|part| part.full == 0.0);
    // The least share is the least score only if all are out of the same.
    let is_comparable = !rules.validator_scores || parts.iter().all(|part| part.full == full);
    let groups = match rules.grader.fold {
        _ if is_worthless => Ok(vec![Group::whole(folder, 0.0)]),
        Fold::Min if is_comparable && parts.iter().all(is_all_or_nothing) => Ok(vec![Group::whole(folder, full)]),
        Fold::Min | Fold::Max if parts.len() > 1 => {
            let cause = "nested scoring by `max`, or by `min` over partial scores, is not supported";
            Err(refusal(settings_path(folder), cause, "Use `sum` in `grader_flags`"))
        }
        _ if parts.len() > 1 && accepted != Accepted::Always && !rules.grader.accepts_if_any && !rules.forgives_all => {
            let cause = "a rejected group that keeps a partial score is not supported, unless data/ accepts everything";
            Err(refusal(settings_path(folder), cause, "Put `min` or `always_accept` in `grader_flags`"))
        }
        _ => add_up(folder, rules, parts),
    };
    Summary { full, accepted, groups, is_test: false }
}

fn add_up(folder: &Folder, rules: Rules, parts: Vec<Summary>) -> Result<Vec<Group>, Error> {
    let count = parts.len();
    let is_average = rules.grader.fold == Fold::Average;
    let (mut groups, mut gates) = (Vec::<Group>::new(), Vec::new());
    let mut own_tests: Option<usize> = None;
    for (index, part) in parts.into_iter().enumerate() {
        let is_gate = rules.stops_at_rejection && part.accepted != Accepted::Always && index + 1 < count;
        if is_gate && (part.is_test || is_average || part.accepted == Accepted::Otherwise) {
            let cause = "order-dependent scoring, where a failure ends the count, is not supported";
            let next_step = "Set `on_reject: continue`, or put `min` in `grader_flags`";
            return Err(refusal(settings_path(folder), cause, next_step));
        }
        let first = groups.len();
        for mut group in part.groups? {
            group.score /= if is_average { count as f64 } else { 1.0 };
            gates.iter().for_each(|gate| group.require(gate));
            if part.is_test
                && let Some(shared) = own_tests.and_then(|index| groups.get_mut(index))
            {
                shared.score += group.score;
                shared.all_or_nothing = false;
                shared.tests.extend(group.tests);
            } else {
                groups.push(group);
            }
        }
        own_tests = own_tests.or(part.is_test.then_some(first));
        if is_gate {
            gates.extend_from_slice(&groups[first..]);
        }
    }
    Ok(groups)
}

impl Fold {
    fn of(self, parts: &[Summary]) -> f64 {
        let scores = parts.iter().map(|part| part.full);
        match self {
            Self::Sum => scores.sum(),
            Self::Average => scores.sum::<f64>() / parts.len() as f64,
            Self::Min => scores.fold(f64::INFINITY, f64::min),
            Self::Max => scores.fold(0.0, f64::max),
        }
    }
}
