//! Reads `problem.yaml`, in any version of the format. Like DOMjudge, it takes one version's keys in another.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::constants::Constants;
use super::domjudge::{DOMJUDGE_INI, Domjudge};
use super::language::Language;
use super::limits::{Limits, milliseconds};
use super::yaml::{self, Node};
use crate::import::error::{Error, refusal, unsupported};
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::model::names;
use crate::problem::OWNED_BY;

pub const PROBLEM_YAML: &str = "problem.yaml";
#[rustfmt::skip]
const KEYS: [&str; 21] = [
    "problem_format_version", "type", "name", "uuid", "version", "author", "credits", "source", "source_url", "license",
    "rights_owner", "embargo_until", "limits", "keywords", "languages", "allow_file_writing", "constants", "validation",
    "validator_flags", "grading", "scoring",
];
/// A slip in one of these would change grades.
const WEIGHTY_KEYS: [&str; 5] = ["problem_format_version", "type", "limits", "validation", "validator_flags"];

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Legacy,
    /// 2025-09 and its drafts.
    Modern,
}

pub struct Metadata {
    pub version: Version,
    pub kind: Kind,
    /// By natural language.
    pub names: BTreeMap<String, String>,
    pub source: Option<String>,
    pub license: String,
    pub keywords: Vec<String>,
    /// Empty when any will do.
    pub languages: Vec<Language>,
    pub constants: Constants,
    pub validator_flags: Vec<String>,
    pub grading: Grading,
    pub passes: Option<u64>,
    pub time_ms: Option<u64>,
    pub time_multiplier: f64,
    pub time_resolution_ms: u64,
    pub memory_mib: u64,
    pub output_mib: u64,
    pub compile_ms: u64,
}

/// What `type` and `validation` say.
#[derive(Default)]
pub struct Kind {
    pub is_scoring: bool,
    pub is_interactive: bool,
    pub is_multi_pass: bool,
    pub needs_validator: bool,
    pub validator_scores: bool,
}

#[derive(Deserialize, Default)]
struct Written {
    problem_format_version: Option<String>,
    #[serde(rename = "type")]
    kinds: Option<Node>,
    name: Option<Value>,
    author: Option<Value>,
    credits: Option<Value>,
    source: Option<Value>,
    source_url: Option<String>,
    license: Option<String>,
    rights_owner: Option<String>,
    embargo_until: Option<String>,
    limits: Option<Limits>,
    keywords: Option<Node>,
    languages: Option<Node>,
    allow_file_writing: Option<bool>,
    constants: Option<BTreeMap<String, Node>>,
    validation: Option<String>,
    validator_flags: Option<Node>,
    #[serde(alias = "scoring")]
    grading: Option<Grading>,
}

/// Old packages set these for every group here.
#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct Grading {
    pub on_reject: Option<String>,
    pub accept_score: Option<Node>,
    pub reject_score: Option<Node>,
    pub range: Option<Node>,
    objective: Option<String>,
    #[serde(rename = "show_test_data_groups")]
    _show_test_data_groups: Option<Value>,
}

impl Metadata {
    pub fn read(package: &Package, left_out: &mut Omissions) -> Result<Self, Error> {
        let text = package.optional_text(PROBLEM_YAML)?.unwrap_or_default();
        let mut written: Written = yaml::parse(PROBLEM_YAML, &text)?;
        note_unknown_keys(&text, left_out)?;
        let (version, mut kind) = (written.version()?, written.kind()?);
        let domjudge = Domjudge::read(package, left_out)?;
        if let Some(key) = &domjudge.special_program {
            if !package.children("").iter().any(|path| path.starts_with("output_validator")) {
                let cause = format!("`{key}` names a program that is not in the package");
                return Err(refusal(DOMJUDGE_INI, cause, "Put it in output_validators/, or use `validator_flags`"));
            }
            kind.needs_validator = true;
            kind.is_interactive |= key == "special_run";
        }
        let limits = written.limits.take().unwrap_or_default();
        let embargo = written.embargo_until.as_ref().map(|date| format!("the embargo until {date} is yours to keep"));
        let writing = (written.allow_file_writing == Some(true))
            .then(|| "`allow_file_writing`: a solution that writes a file will fail".to_owned());
        [limits.unenforced(), embargo, writing].iter().flatten().for_each(|note| left_out.add(PROBLEM_YAML, note));
        let time_multiplier = limits.multiplier().unwrap_or(if version == Version::Legacy { 5.0 } else { 2.0 });
        if !(1.0..=1000.0).contains(&time_multiplier) {
            return Err(wrong(format!("the time multiplier is {time_multiplier}"), "Give one from 1 to 1000"));
        }
        let mut names = written.names();
        if names.is_empty() {
            names.extend(domjudge.name.clone().map(|name| ("en".into(), name)));
        }
        Ok(Self {
            version,
            passes: kind.is_multi_pass.then(|| limits.validation_passes.unwrap_or(2)),
            kind,
            names,
            source: written.source(),
            license: written.license(),
            keywords: written.keywords.as_ref().map(Node::words).unwrap_or_default(),
            languages: written.languages(left_out)?,
            validator_flags: written.validator_flags.as_ref().map(Node::words).unwrap_or_default(),
            constants: Constants::of(written.constants.unwrap_or_default()),
            grading: written.grading.unwrap_or_default(),
            time_ms: time_limit(&limits, &domjudge, left_out)?,
            time_multiplier,
            time_resolution_ms: time_setting("time_resolution", limits.time_resolution.unwrap_or(1.0))?,
            memory_mib: limits.memory.unwrap_or(2048),
            output_mib: limits.output.unwrap_or(8),
            compile_ms: limits.compilation_time.unwrap_or(60).saturating_mul(1000),
        })
    }

    pub fn is_dialogue(&self) -> bool {
        self.kind.is_interactive || self.kind.is_multi_pass
    }
}

fn note_unknown_keys(text: &str, left_out: &mut Omissions) -> Result<(), Error> {
    let given: BTreeMap<String, IgnoredAny> = yaml::parse(PROBLEM_YAML, text)?;
    for key in given.keys().filter(|key| !KEYS.contains(&key.as_str())) {
        if let Some(meant) = WEIGHTY_KEYS.iter().find(|known| strsim::damerau_levenshtein(key, known) <= 2) {
            return Err(wrong(format!("the key `{key}` is unknown"), &format!("Write `{meant}`, or remove it")));
        }
        left_out.add(PROBLEM_YAML, format!("the unknown key `{key:.60}`"));
    }
    Ok(())
}

fn time_limit(limits: &Limits, domjudge: &Domjudge, left_out: &mut Omissions) -> Result<Option<u64>, Error> {
    let own = limits.time_limit.map(|seconds| time_setting("time_limit", seconds)).transpose()?;
    let mut given = own.map(|time_ms| (PROBLEM_YAML, time_ms)).into_iter().chain(domjudge.time_limits.clone());
    let Some((winner, time_ms)) = given.next() else { return Ok(None) };
    for (file, other) in given.filter(|(_, other)| *other != time_ms) {
        left_out.add(file, format!("its time limit of {other} ms, since {winner} gives another"));
    }
    Ok(Some(time_ms))
}

fn time_setting(key: &str, seconds: f64) -> Result<u64, Error> {
    milliseconds(seconds).map_err(|cause| wrong(format!("`{key}` {cause}"), "Correct it"))
}

fn wrong(cause: String, next_step: &str) -> Error {
    refusal(PROBLEM_YAML, cause, next_step)
}

impl Written {
    fn version(&self) -> Result<Version, Error> {
        match self.problem_format_version.as_deref().unwrap_or("legacy") {
            "legacy" | "legacy-icpc" | "icpc-legacy" => Ok(Version::Legacy),
            "2025-09" | "2025-09-draft" | "2023-07" | "2023-07-draft" | "draft" => Ok(Version::Modern),
            name => Err(wrong(format!("format version `{name}` is unknown"), "Use `legacy` or `2025-09`")),
        }
    }

    fn kind(&self) -> Result<Kind, Error> {
        let types = self.kinds.as_ref().map(Node::words).unwrap_or_default();
        let validation = self.validation.iter().flat_map(|validation| validation.split_whitespace());
        let mut kind = Kind::default();
        for word in types.iter().map(String::as_str).chain(validation) {
            match word {
                "pass-fail" | "default" => {}
                "scoring" => kind.is_scoring = true,
                "interactive" => kind.is_interactive = true,
                "multi-pass" => kind.is_multi_pass = true,
                "custom" => kind.needs_validator = true,
                "score" => kind.validator_scores = true,
                "submit-answer" => return Err(unsupported(PROBLEM_YAML, "submit-answer problems")),
                _ => return Err(wrong(format!("`{word}` is no `type` or `validation`"), "Correct it")),
            }
        }
        kind.needs_validator |= kind.is_interactive || kind.is_multi_pass || kind.validator_scores;
        let objective = self.grading.as_ref().and_then(|grading| grading.objective.as_deref());
        if kind.is_scoring && types.iter().any(|given| given == "pass-fail") {
            Err(refusal(PROBLEM_YAML, "the type is both `pass-fail` and `scoring`", "Keep one"))
        } else if objective.is_some_and(|objective| objective != "max") {
            Err(unsupported(PROBLEM_YAML, "scores with an `objective` other than `max`"))
        } else {
            Ok(kind)
        }
    }

    fn languages(&self, left_out: &mut Omissions) -> Result<Vec<Language>, Error> {
        let codes = self.languages.as_ref().map(Node::words).unwrap_or_default();
        if codes.is_empty() || codes == ["all"] {
            return Ok(Vec::new());
        }
        let unknown: Vec<_> = codes.iter().filter(|code| Language::of_code(code).is_none()).collect();
        if unknown.len() == codes.len() {
            return Err(unsupported(PROBLEM_YAML, format!("the problem's `languages` ({})", codes.join(", "))));
        } else if !unknown.is_empty() {
            left_out.add(PROBLEM_YAML, format!("submissions cannot be in {}", names::quoted(&unknown)));
        }
        Ok(codes.iter().filter_map(|code| Language::of_code(code)).collect())
    }

    fn names(&self) -> BTreeMap<String, String> {
        match &self.name {
            Some(Value::Object(names)) => {
                names.iter().filter_map(|(code, name)| Some((code.clone(), credit(name)?))).collect()
            }
            name => name.iter().filter_map(credit).map(|name| ("en".into(), name)).collect(),
        }
    }

    fn source(&self) -> Option<String> {
        let credited = self.credits.as_ref().and_then(|credits| match credits {
            Value::Object(roles) => roles.get("authors"),
            author => Some(author),
        });
        let authors = credited.or(self.author.as_ref()).and_then(credit).map(|authors| format!("by {authors}"));
        let parts: Vec<_> =
            [self.source.as_ref().and_then(credit), self.source_url.clone(), authors].into_iter().flatten().collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    fn license(&self) -> String {
        let license = self.license.as_deref().unwrap_or("unknown");
        self.rights_owner.as_ref().map_or(license.into(), |owner| format!("{license}{OWNED_BY}{owner}"))
    }
}

/// A name, a map with a `name` and perhaps a `url`, or a list of either.
fn credit(value: &Value) -> Option<String> {
    let text = match value {
        Value::Null => return None,
        Value::String(text) => text.trim().into(),
        Value::Array(items) => items.iter().filter_map(credit).collect::<Vec<_>>().join("; "),
        Value::Object(fields) => {
            ["name", "url"].iter().filter_map(|key| credit(fields.get(*key)?)).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    };
    (!text.is_empty()).then_some(text)
}
