//! Which verdicts a package expects of each of its submissions, by folder and by `submissions.yaml`.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Metadata, Version};
use super::yaml;
use crate::import::error::Error;
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::model::names;
use crate::model::verdict::Verdict;

const SETTINGS: &str = "submissions/submissions.yaml";
/// In a solution's comment, it overrules the folder.
const DOMJUDGE_TAG: &str = "@EXPECTED_RESULTS@:";
/// Each pair of braces multiplies the work of matching.
const MAX_ALTERNATIVES: usize = 1000;

#[derive(Deserialize, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "UPPERCASE")]
enum Code {
    Ac,
    Wa,
    Tle,
    Rte,
}

type Codes = BTreeSet<Code>;

const FAILURES: [Code; 3] = [Code::Wa, Code::Tle, Code::Rte];

#[derive(Deserialize, Default, Clone)]
struct Rule {
    permitted: Option<Codes>,
    required: Option<Codes>,
    language: Option<String>,
    model_solution: Option<bool>,
    use_for_time_limit: Option<Value>,
    /// `score`, `message`, rules for some of the tests, and credits.
    #[serde(flatten)]
    rest: BTreeMap<String, Value>,
}

pub struct Expectation {
    /// Some test must get one of these. Empty for an accepted solution.
    required: Codes,
    /// No test may fail in another way.
    permitted: Codes,
    /// The package's code for it, where the file's ending does not decide.
    pub language: Option<String>,
    pub is_model: bool,
    pub sets_time_limit: bool,
}

impl Expectation {
    pub fn is_accepted(&self) -> bool {
        self.required.is_empty()
    }

    pub fn any_of(&self) -> Vec<Verdict> {
        verdicts(&self.required)
    }

    pub fn also_permitted(&self) -> Vec<Verdict> {
        verdicts(&(&self.permitted - &self.required))
    }
}

fn verdicts(codes: &Codes) -> Vec<Verdict> {
    let of_code = |code: &Code| match code {
        Code::Ac => [].as_slice(),
        Code::Wa => &[Verdict::WrongAnswer],
        // A program that prints until its time is up passes the output limit here.
        Code::Tle => &[Verdict::TimeLimit, Verdict::OutputLimit],
        Code::Rte => &[Verdict::RuntimeError, Verdict::MemoryLimit, Verdict::OutputLimit],
    };
    let mut verdicts = Vec::new();
    for verdict in codes.iter().flat_map(of_code) {
        if !verdicts.contains(verdict) {
            verdicts.push(*verdict);
        }
    }
    verdicts
}

pub struct Expectations {
    version: Version,
    /// By pattern.
    rules: BTreeMap<String, Option<Rule>>,
}

impl Expectations {
    pub fn read(package: &Package, metadata: &Metadata) -> Result<Self, Error> {
        let rules = yaml::parse(SETTINGS, &package.optional_text(SETTINGS)?.unwrap_or_default())?;
        Ok(Self { version: metadata.version, rules })
    }

    /// The error says why `verify` could not check this submission.
    pub fn of(&self, path: &str, source: &str, left_out: &mut Omissions) -> Result<Expectation, String> {
        let rules = match source.split_once(DOMJUDGE_TAG) {
            Some((_, results)) => vec![tagged_rule(results.lines().next().unwrap_or_default())?],
            None => self.rules_for(path.strip_prefix("submissions/").unwrap_or(path)),
        };
        let narrow = |so_far: Codes, codes: &Codes| &so_far & codes;
        let permitted = rules.iter().filter_map(|rule| rule.permitted.as_ref()).fold(FAILURES.into(), narrow);
        let demands = || rules.iter().filter_map(|rule| rule.required.as_ref());
        let failures = demands().filter(|codes| !codes.contains(&Code::Ac)).map(|codes| codes & &permitted);
        let required = match failures.min_by_key(Codes::len) {
            Some(codes) if codes.is_empty() => return Err("the verdicts expected of it contradict each other".into()),
            None if !permitted.is_empty() => return Err("the package does not say whether it passes or fails".into()),
            strictest => strictest.unwrap_or_default(),
        };
        let is_credit = |key: &&str| ["authors", "entrypoint"].contains(key);
        let mut unchecked: BTreeSet<_> =
            rules.iter().flat_map(|rule| rule.rest.keys()).map(String::as_str).filter(|key| !is_credit(key)).collect();
        unchecked.extend(demands().any(|codes| !required.is_subset(codes)).then_some("required"));
        if !unchecked.is_empty() {
            let keys = names::quoted(&Vec::from_iter(unchecked));
            left_out.add(SETTINGS, format!("`verify` does not check {keys} of {path}"));
        }
        let sets_time_limit = match self.version {
            Version::Legacy => required.is_empty(),
            Version::Modern => rules.iter().any(Rule::bounds_time_limit) && !rules.iter().any(Rule::opts_out),
        };
        Ok(Expectation {
            required,
            permitted,
            language: rules.iter().rev().find_map(|rule| rule.language.clone()),
            is_model: rules.iter().any(|rule| rule.model_solution == Some(true)),
            sets_time_limit,
        })
    }

    /// A rule for the folder itself replaces the folder's usual one. Any other adds to it.
    fn rules_for(&self, name: &str) -> Vec<Rule> {
        let folder = name.split('/').next().unwrap_or(name);
        let (usual, own) =
            (usual_rule(self.version, folder), self.rules.get(folder).cloned().flatten().unwrap_or_default());
        let of_folder =
            Rule { permitted: own.permitted.or(usual.permitted), required: own.required.or(usual.required), ..own };
        let others = self.rules.iter().filter(|(pattern, _)| *pattern != folder && matches(pattern, name));
        [of_folder].into_iter().chain(others.filter_map(|(_, rule)| rule.clone())).collect()
    }
}

impl Rule {
    fn bounds_time_limit(&self) -> bool {
        self.permitted.as_ref().is_some_and(|codes| !codes.contains(&Code::Tle))
            || self.use_for_time_limit == Some("lower".into())
    }

    fn opts_out(&self) -> bool {
        self.use_for_time_limit == Some(false.into())
    }
}

fn tagged_rule(results: &str) -> Result<Rule, String> {
    let mut required = Codes::new();
    for result in results.trim().trim_end_matches("*/").split(',') {
        required.insert(match result.trim().to_uppercase().replace('_', "-").as_str() {
            "CORRECT" | "ACCEPTED" => Code::Ac,
            "WRONG-ANSWER" | "NO-OUTPUT" => Code::Wa,
            "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" => Code::Tle,
            "RUN-ERROR" | "RUN-TIME-ERROR" | "OUTPUT-LIMIT" => Code::Rte,
            other => return Err(format!("`verify` does not check a result of `{other:.30}`")),
        });
    }
    let permitted = if required.contains(&Code::Ac) { required.clone() } else { FAILURES.into() };
    Ok(Rule { required: Some(required), permitted: Some(permitted), ..Rule::default() })
}

fn usual_rule(version: Version, folder: &str) -> Rule {
    use Code::{Rte, Tle, Wa};
    let (required, permitted): (&[_], &[_]) = match (folder, version) {
        ("accepted", _) => (&[], &[]),
        ("wrong_answer", _) => (&[Wa], &[Wa]),
        ("time_limit_exceeded", Version::Legacy) => (&[Tle], &[Tle, Wa]),
        ("time_limit_exceeded", Version::Modern) => (&[Tle], &[Tle]),
        ("run_time_error", Version::Legacy) => (&[Rte], &FAILURES),
        ("run_time_error", Version::Modern) => (&[Rte], &[Rte]),
        ("brute_force", Version::Modern) => (&[Tle, Rte], &[Tle, Rte]),
        ("partially_accepted", _) | ("rejected", Version::Modern) => (&FAILURES, &FAILURES),
        _ => return Rule::default(),
    };
    let codes = |codes: &[Code]| codes.iter().copied().collect();
    Rule {
        required: (!required.is_empty()).then(|| codes(required)),
        permitted: Some(codes(permitted)),
        ..Rule::default()
    }
}

/// Whether a pattern with `*` and `{a,b}` matches the path or a folder above it.
fn matches(pattern: &str, path: &str) -> bool {
    let mut pending = vec![pattern.trim_end_matches('/').to_owned()];
    for _ in 0..MAX_ALTERNATIVES {
        let Some(pattern) = pending.pop() else { break };
        let innermost = pattern.split_once('}').and_then(|(start, after)| Some((start.rsplit_once('{')?, after)));
        if let Some(((before, choices), after)) = innermost {
            pending.extend(choices.split(',').take(MAX_ALTERNATIVES).map(|choice| [before, choice, after].concat()));
            continue;
        }
        let mut names = path.split('/');
        if pattern.split('/').all(|part| names.next().is_some_and(|name| matches_name(part, name))) {
            return true;
        }
    }
    false
}

fn matches_name(pattern: &str, name: &str) -> bool {
    let Some((start, starred)) = pattern.split_once('*') else { return pattern == name };
    let (middle, end) = starred.rsplit_once('*').unwrap_or(("", starred));
    let inner = name.strip_prefix(start).and_then(|rest| rest.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |rest, piece| Some(rest.split_once(piece)?.1))).is_some()
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn patterns_match_a_path_or_its_folder() {
        for pattern in
            ["accepted", "accepted/", "*/*.py", "a*/s*o*.py", "accepted/{fast,slow}.{cpp,py}", "{x,{y,acc*}}"]
        {
            assert!(matches(pattern, "accepted/slow.py"), "{pattern}");
        }
        for pattern in ["accept", "*.py", "accepted/slow", "accepted/slow.py/*", "*/slow*w.py", "*/{fast,}.py"] {
            assert!(!matches(pattern, "accepted/slow.py"), "{pattern}");
        }
    }
}
