//! The `limits` of `problem.yaml`.

use serde::Deserialize;

use crate::model::names;

#[derive(Deserialize, Default)]
#[serde(deny_unknown_fields)]
pub struct Limits {
    pub time_limit: Option<f64>,
    pub time_resolution: Option<f64>,
    pub memory: Option<u64>,
    pub output: Option<u64>,
    pub compilation_time: Option<u64>,
    pub validation_passes: Option<u64>,
    time_multiplier: Option<f64>,
    time_multipliers: Option<Multipliers>,
    code: Option<u64>,
    compilation_memory: Option<u64>,
    validation_time: Option<u64>,
    validation_memory: Option<u64>,
    validation_output: Option<u64>,
    #[serde(rename = "time_safety_margin")]
    _time_safety_margin: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Multipliers {
    ac_to_time_limit: Option<f64>,
    #[serde(rename = "time_limit_to_tle")]
    _time_limit_to_tle: Option<f64>,
}

impl Limits {
    pub fn multiplier(&self) -> Option<f64> {
        self.time_multipliers.as_ref().and_then(|multipliers| multipliers.ac_to_time_limit).or(self.time_multiplier)
    }

    /// Says which of those that are given do not apply.
    pub fn unenforced(&self) -> Option<String> {
        let limits = [
            ("code", self.code),
            ("compilation_memory", self.compilation_memory),
            ("validation_time", self.validation_time),
            ("validation_memory", self.validation_memory),
            ("validation_output", self.validation_output),
        ];
        let given: Vec<_> = limits.iter().filter(|(_, limit)| limit.is_some()).map(|(key, _)| key).collect();
        (!given.is_empty()).then(|| format!("the grader's own limits apply in place of {}", names::quoted(&given)))
    }
}

/// The error completes a sentence about the value.
pub fn milliseconds(seconds: f64) -> Result<u64, &'static str> {
    let is_possible = (0.01..=600.0).contains(&seconds);
    is_possible.then(|| (seconds * 1000.0).round() as u64).ok_or("must be from 0.01 to 600 seconds")
}
