//! The settings of a folder of tests, or of one test. Versions of the format differ in their file and their keys.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::metadata::{Metadata, Version};
use super::yaml::{self, Node};
use crate::import::error::{Error, refusal, unsupported};
use crate::import::omissions::Omissions;
use crate::import::package::Package;

pub const LEGACY_FILE: &str = "testdata.yaml";
pub const MODERN_FILE: &str = "test_group.yaml";
pub const ANNOTATIONS: &str = "the hints, descriptions and pictures of single tests";

#[derive(Deserialize, Default)]
pub struct Settings {
    #[serde(skip)]
    pub path: String,

    pub on_reject: Option<String>,
    pub grader_flags: Option<String>,
    pub accept_score: Option<Node>,
    pub reject_score: Option<Node>,
    pub range: Option<Node>,
    grading: Option<String>,

    pub max_score: Option<String>,
    pub score_aggregation: Option<String>,
    pub require_pass: Option<Node>,
    scoring: Option<DraftScoring>,

    #[serde(alias = "input_validator_flags")]
    pub input_validator_args: Option<Arguments>,
    #[serde(alias = "output_validator_flags")]
    output_validator_args: Option<Arguments>,
    args: Option<Vec<String>>,
    static_validation_score: Option<IgnoredAny>,
    full_feedback: Option<bool>,
    hint: Option<String>,
    description: Option<String>,
    #[serde(rename = "static_validator_args")]
    _static_validator_args: Option<IgnoredAny>,
    #[serde(rename = "input_visualizer_args")]
    _input_visualizer_args: Option<IgnoredAny>,
    #[serde(rename = "output_visualizer_args")]
    _output_visualizer_args: Option<IgnoredAny>,
    #[serde(flatten)]
    unknown: BTreeMap<String, IgnoredAny>,
}

/// How the drafts of 2025-09 wrote its three keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct DraftScoring {
    score: Option<String>,
    aggregation: Option<String>,
    #[serde(alias = "require-pass")]
    require_pass: Option<Node>,
}

/// For every validator, for the one in `name`, or in a map by name.
#[derive(Deserialize, Clone)]
#[serde(transparent)]
pub struct Arguments(Node);

impl Arguments {
    pub fn of(&self, validator: &str) -> Vec<String> {
        let Node::Map(entries) = &self.0 else { return self.0.words() };
        let is_meant =
            |name: &str| name == validator || validator.rsplit_once('.').is_some_and(|(stem, _)| stem == name);
        let own = match entries.get("name") {
            Some(name) => entries.get("flags").filter(|_| is_meant(&name.text())),
            None => entries.iter().find(|(name, _)| *name == "flags" || is_meant(name)).map(|(_, own)| own),
        };
        own.map(Node::words).unwrap_or_default()
    }

    /// Where there is only one validator, whatever it is called.
    fn of_the_only(&self) -> Vec<String> {
        let Node::Map(entries) = &self.0 else { return self.0.words() };
        entries.iter().filter(|(key, _)| *key != "name").flat_map(|(_, own)| own.words()).collect()
    }
}

impl Settings {
    /// Of two files, that of the package's own version counts.
    pub fn of_folder(
        folder: &str,
        package: &Package,
        metadata: &Metadata,
        left_out: &mut Omissions,
    ) -> Result<Option<Self>, Error> {
        let is_legacy = metadata.version == Version::Legacy;
        let names = if is_legacy { [LEGACY_FILE, MODERN_FILE] } else { [MODERN_FILE, LEGACY_FILE] };
        let mut paths = names.iter().map(|name| format!("{folder}/{name}")).filter(|path| package.has(path));
        let Some(path) = paths.next() else { return Ok(None) };
        paths.for_each(|other| left_out.add(other, format!("{} takes its place", names[0])));
        let has_tests = package.children(folder).iter().any(|child| child.ends_with(".in"));
        let mut settings = Self::read(&path, package, metadata, left_out)?;
        if let Some(draft) = settings.scoring.take() {
            if has_tests && draft.score.is_some() && draft.aggregation.as_deref() == Some("sum") {
                let cause = "drafts of the format differ on whether this `score` is each test's or the group's";
                return Err(refusal(path, cause, "Write `max_score` and `score_aggregation` for the group"));
            }
            settings.max_score = settings.max_score.or(draft.score);
            settings.score_aggregation = settings.score_aggregation.or(draft.aggregation);
            settings.require_pass = settings.require_pass.or(draft.require_pass);
        }
        Ok(Some(settings))
    }

    pub fn read(path: &str, package: &Package, metadata: &Metadata, left_out: &mut Omissions) -> Result<Self, Error> {
        let settings: Self = yaml::parse(path, &metadata.constants.substitute(&package.text(path)?))?;
        let is_word = |argument: &String| !argument.is_empty() && !argument.contains(char::is_whitespace);
        if settings.args.as_ref().is_some_and(|arguments| !arguments.is_empty()) {
            return Err(unsupported(path, "command-line arguments for submissions (`args`)"));
        } else if settings.static_validation_score.is_some() {
            return Err(unsupported(path, "static validators"));
        } else if settings.grading.as_ref().is_some_and(|grading| grading != "default") {
            return Err(unsupported(path, "custom graders"));
        } else if !settings.output_flags().iter().flatten().all(is_word) {
            let cause = "one of `output_validator_args` is empty or holds a space";
            return Err(refusal(path, cause, "Make each argument one word"));
        }
        settings.unknown.keys().for_each(|key| left_out.add(path, format!("the unknown key `{key:.60}`")));
        if settings.hint.is_some() || settings.description.is_some() {
            left_out.add("data/", ANNOTATIONS);
        }
        if settings.full_feedback == Some(true) && !path.starts_with("data/sample") {
            left_out.add("data/", "secret tests stay hidden in spite of `full_feedback`");
        }
        Ok(Self { path: path.into(), ..settings })
    }

    pub fn output_flags(&self) -> Option<Vec<String>> {
        self.output_validator_args.as_ref().map(Arguments::of_the_only)
    }

    pub fn has_legacy_scoring(&self) -> bool {
        let has_scores = self.accept_score.is_some() || self.reject_score.is_some() || self.range.is_some();
        has_scores || self.on_reject.is_some() || self.grader_flags.is_some()
    }

    pub fn has_modern_scoring(&self) -> bool {
        let is_set = self.max_score.is_some() || self.score_aggregation.is_some() || self.require_pass.is_some();
        is_set || self.scoring.is_some()
    }
}
