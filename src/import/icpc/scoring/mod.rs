//! Turns a package's scoring into flat groups with whole weights, where that gives the same scores.

mod group;
mod legacy;
mod modern;
mod rules;

use std::collections::BTreeMap;

use crate::import::error::{Error, refusal};
use crate::import::icpc::metadata::{Metadata, Version};
use crate::import::icpc::settings::{LEGACY_FILE, Settings};
use crate::import::icpc::test_data::{Data, Folder, SECRET};
use crate::import::omissions::Omissions;
use group::Group;
use rules::Rules;

const PASS_FAIL_POINTS: f64 = 100.0;
const MAX_WEIGHT: f64 = 1e6;

pub struct Scoring {
    pub points: u32,
    /// Each test is in exactly one.
    pub groups: Vec<Group>,
    /// Weight per point.
    scale: f64,
    /// What a validator's score is out of, by test.
    pub max_scores: BTreeMap<usize, f64>,
}

impl Scoring {
    pub fn weight(&self, group: &Group) -> u32 {
        (group.score * self.scale).round() as u32
    }
}

/// By the keys that it uses, since problemtools reads the legacy ones in packages of a later version.
fn version_of(root: &Folder, declared: Version) -> Result<Version, Error> {
    let has_legacy_file = root.find_settings(|settings| settings.path.ends_with(LEGACY_FILE)).is_some();
    match (root.find_settings(Settings::has_legacy_scoring), root.find_settings(Settings::has_modern_scoring)) {
        (Some(legacy), Some(modern)) => {
            let cause = format!("it scores by another version of the format than {}", legacy.path);
            Err(refusal(&modern.path, cause, "Use the keys of one version"))
        }
        (None, Some(_)) => Ok(Version::Modern),
        (None, None) if !has_legacy_file => Ok(declared),
        _ => Ok(Version::Legacy),
    }
}

pub fn read(
    data: &Data,
    metadata: &Metadata,
    validator_scores: bool,
    left_out: &mut Omissions,
) -> Result<Scoring, Error> {
    let root = &data.root;
    let rules = Rules::new(metadata);
    let (groups, mut max_scores) = match (version_of(root, metadata.version)?, metadata.kind.is_scoring) {
        (Version::Legacy, true) if validator_scores => {
            if legacy::forfeits_scores(root, rules)? {
                left_out.add("data/", "that a failed test forfeits the validator's scores for the others");
            }
            let rules = rules.with_validator_scores();
            (legacy::groups(root, rules, left_out)?, legacy::max_scores(root, rules)?)
        }
        (Version::Legacy, true) => (legacy::groups(root, rules, left_out)?, BTreeMap::new()),
        (Version::Modern, true) => (modern::groups(root, validator_scores)?, modern::max_scores(root)?),
        (_, false) => {
            legacy::check_pass_fail(root, rules)?;
            modern::check_no_scoring(root, "Remove it, or set `type: scoring` in problem.yaml")?;
            (vec![Group::whole(root, PASS_FAIL_POINTS)], BTreeMap::new())
        }
    };
    for unscored in groups.iter().filter(|group| group.score == 0.0).flat_map(|group| &group.tests) {
        max_scores.remove(unscored);
    }
    let total: f64 = groups.iter().map(|group| group.score).sum();
    let fits = |value: f64| (value - value.round()).abs() < 1e-7 && value <= MAX_WEIGHT;
    if !fits(total) || total < 0.5 {
        let next_step = "Scale the scores so that they add up to a whole number from 1 to 1,000,000";
        return Err(refusal(format!("{SECRET}/"), format!("the full score is {total}"), next_step));
    }
    let scale = (1..=10_000).map(f64::from).find(|scale| groups.iter().all(|group| fits(group.score * scale)));
    let scale = scale.ok_or_else(|| {
        refusal(format!("{SECRET}/"), "the groups' scores are in no simple ratio", "Round them to two decimals")
    })?;
    Ok(Scoring { points: total.round() as u32, groups, scale, max_scores })
}
