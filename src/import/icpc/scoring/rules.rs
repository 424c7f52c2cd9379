//! The legacy format's settings for scoring, as a folder inherits them.

use crate::import::error::{Error, refusal};
use crate::import::icpc::metadata::{Grading, Metadata};
use crate::import::icpc::settings::{LEGACY_FILE, Settings};
use crate::import::icpc::test_data::Folder;
use crate::import::icpc::yaml::Node;

#[derive(Clone, Copy)]
pub struct Rules<'a> {
    pub stops_at_rejection: bool,
    pub grader: Grader,
    /// Then every test that is accepted keeps its score, since groups cannot ask for less than full points.
    pub validator_scores: bool,
    /// The top folder accepts everything, so a rejected folder's partial score always counts.
    pub forgives_all: bool,
    /// The validator may write no score for a test, which then earns the `accept_score`.
    is_score_optional: bool,
    accept_score: Option<f64>,
    /// The top of `range`, unless an `accept_score` takes its place.
    most: Option<f64>,
    /// From `problem.yaml`. It overrules every folder.
    grading: &'a Grading,
}

#[derive(Clone, Copy, Default)]
pub struct Grader {
    pub fold: Fold,
    pub always_accepts: bool,
    pub accepts_if_any: bool,
    pub ignores_sample: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fold {
    #[default]
    Sum,
    Average,
    Min,
    Max,
}

pub fn settings_path(folder: &Folder) -> String {
    folder.settings_path(LEGACY_FILE)
}

impl<'a> Rules<'a> {
    pub fn new(metadata: &'a Metadata) -> Self {
        Self {
            stops_at_rejection: true,
            grader: Grader::default(),
            validator_scores: false,
            forgives_all: false,
            is_score_optional: !metadata.kind.validator_scores,
            accept_score: None,
            most: None,
            grading: &metadata.grading,
        }
    }

    pub fn with_validator_scores(self) -> Self {
        Self { validator_scores: true, ..self }
    }

    pub fn unscored(self) -> Self {
        Self { accept_score: Some(0.0), most: None, ..self }
    }

    pub fn within(mut self, folder: &Folder) -> Result<Self, Error> {
        let none = Settings::default();
        let (settings, grading) = (folder.settings.as_ref().unwrap_or(&none), self.grading);
        let wrong = |cause: String, next_step| refusal(settings_path(folder), cause, next_step);
        self.stops_at_rejection = match (grading.on_reject.as_deref(), settings.on_reject.as_deref()) {
            (Some("first_error"), _) => true,
            (Some("grade"), _) => false,
            (_, None) => self.stops_at_rejection,
            (_, Some("break")) => true,
            (_, Some("continue")) => false,
            (_, Some(other)) => return Err(wrong(format!("`on_reject` is `{other}`"), "Use `break` or `continue`")),
        };
        let number = |written: &Node| written.text().parse::<f64>().ok();
        let reject_score = grading.reject_score.as_ref().or(settings.reject_score.as_ref());
        if reject_score.is_some_and(|score| number(score) != Some(0.0)) {
            return Err(wrong("a `reject_score` other than 0 is not supported".into(), "Remove it"));
        }
        let is_score = |score: &f64| score.is_finite() && *score >= 0.0;
        let accept_score = grading.accept_score.as_ref().or(settings.accept_score.as_ref());
        if let Some(written) = accept_score {
            let fault = || wrong("`accept_score` is not a score".into(), "Give a number from 0 up");
            (self.accept_score, self.most) = (Some(number(written).filter(is_score).ok_or_else(fault)?), None);
        }
        if let Some(range) = grading.range.as_ref().or(settings.range.as_ref())
            && !(self.is_score_optional && accept_score.is_some())
        {
            self.most = range.words().last().and_then(|top| top.parse().ok()).filter(is_score);
        }
        if let Some(flags) = &settings.grader_flags {
            self.grader =
                Grader::parse(flags).map_err(|flag| wrong(format!("grader flag `{flag}` is unknown"), "Correct it"))?;
        }
        if self.grader.ignores_sample && settings.grader_flags.is_some() && folder.path != "data" {
            return Err(wrong("`ignore_sample` has no meaning here".into(), "Move it to data/testdata.yaml"));
        }
        if self.validator_scores {
            (self.stops_at_rejection, self.grader.always_accepts) = (false, true);
        }
        Ok(self)
    }

    /// The most that a test directly in this folder earns.
    pub fn test_score(self, folder: &Folder) -> Result<f64, Error> {
        if !self.validator_scores {
            return Ok(self.accept_score.unwrap_or(1.0));
        }
        let shares = if self.grader.fold == Fold::Sum { folder.items.len() } else { 1 };
        self.most.map(|most| most / shares as f64).or(self.accept_score).ok_or_else(|| {
            let cause = "the validator's scores have no upper bound, so there are no full marks";
            refusal(settings_path(folder), cause, "Give the group a `range`, such as `0 100`")
        })
    }

    /// With scores from a validator, a folder's `range` is all that says what its tests are out of.
    pub fn check_full_score(self, folder: &Folder, full: f64) -> Result<(), Error> {
        match self.most {
            Some(most) if self.validator_scores && full > most * (1.0 + 1e-9) => {
                let cause = format!("its groups could earn {full}, but its `range` ends at {most}");
                Err(refusal(settings_path(folder), cause, "Give each group a `range` of its own"))
            }
            _ => Ok(()),
        }
    }
}

impl Grader {
    /// The error is the unknown flag.
    fn parse(flags: &str) -> Result<Self, &str> {
        let mut grader = Self::default();
        for flag in flags.split_whitespace() {
            match flag {
                "sum" => grader.fold = Fold::Sum,
                "avg" => grader.fold = Fold::Average,
                "min" => grader.fold = Fold::Min,
                "max" => grader.fold = Fold::Max,
                "worst_error" | "first_error" | "no_errors" => grader.always_accepts = false,
                "always_accept" => grader.always_accepts = true,
                "accept_if_any_accepted" => grader.accepts_if_any = true,
                "ignore_sample" => grader.ignores_sample = true,
                unknown => return Err(unknown),
            }
        }
        Ok(grader)
    }
}
