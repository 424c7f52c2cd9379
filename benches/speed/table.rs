//! The figures, their targets, and the Markdown table that shows them.

use std::fmt::{self, Display, Formatter};

use crate::measure;

#[derive(Clone, Copy)]
pub enum Figure {
    Seconds(f64),
    Mebibytes(f64),
    Count(f64),
}

#[derive(Clone, Copy)]
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

#[derive(Default)]
pub struct Table {
    scenario: &'static str,
    rows: Vec<[String; 7]>,
    notes: Vec<String>,
}

impl Figure {
    fn value(self) -> f64 {
        let (Self::Seconds(value) | Self::Mebibytes(value) | Self::Count(value)) = self;
        value
    }

    fn with_value(self, value: f64) -> Self {
        match self {
            Self::Seconds(_) => Self::Seconds(value),
            Self::Mebibytes(_) => Self::Mebibytes(value),
            Self::Count(_) => Self::Count(value),
        }
    }
}

impl Display for Figure {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match *self {
            Self::Seconds(seconds) if seconds >= 1.0 => write!(out, "{seconds:.2} s"),
            Self::Seconds(seconds) if seconds >= 0.01 => write!(out, "{:.0} ms", seconds * 1e3),
            Self::Seconds(seconds) => write!(out, "{:.2} ms", seconds * 1e3),
            Self::Mebibytes(size) => write!(out, "{size:.1} MiB"),
            Self::Count(count) => write!(out, "{count:.0}"),
        }
    }
}

impl Target {
    fn bound(self) -> f64 {
        let (Self::AtMost(bound) | Self::AtLeast(bound)) = self;
        bound
    }

    /// The last two cells of a row.
    fn judge(self, value: f64, shown_bound: impl Display) -> [String; 2] {
        let (sign, is_met) = match self {
            Self::AtMost(bound) => ('≤', value <= bound),
            Self::AtLeast(bound) => ('≥', value >= bound),
        };
        [format!("{sign} {shown_bound}"), if is_met { "met" } else { "MISSED" }.into()]
    }
}

impl Table {
    pub fn begin(&mut self, scenario: &'static str) {
        self.scenario = scenario;
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Notes what is left out for lack of one.
    pub fn has_tools(&mut self, left_out: &str, tools: &[&str]) -> bool {
        let missing = tools.iter().find(|tool| measure::command(tool).arg("--version").output().is_err());
        missing.inspect(|tool| self.note(format!("Left out {left_out}: `{tool}` is not on the PATH."))).is_none()
    }

    /// A figure against a bound in its own unit. The ratio is to that bound.
    pub fn absolute(&mut self, measure: &str, ours: Figure, target: Option<Target>) {
        let ratio = target.map(|target| format!("{:.2}× the target", ours.value() / target.bound()));
        let judged = target.map(|target| target.judge(ours.value(), ours.with_value(target.bound())));
        self.push(measure, ours, String::new(), ratio.unwrap_or_default(), judged);
    }

    /// Our time as a multiple of another time.
    pub fn share(&mut self, measure: &str, ours: f64, (name, theirs): (&str, f64), at_most: Option<f64>) {
        let ratio = ours / theirs;
        let judged = at_most.map(|bound| Target::AtMost(bound).judge(ratio, format!("{bound}×")));
        let other = format!("{name}: {}", Figure::Seconds(theirs));
        self.push(measure, Figure::Seconds(ours), other, format!("{ratio:.3}×"), judged);
    }

    /// How many times quicker we are than each rival. The target applies to the quickest of them.
    pub fn speedups(&mut self, measure: &str, ours: f64, rivals: &[(String, f64)], at_least: Option<f64>) {
        if rivals.is_empty() {
            self.absolute(measure, Figure::Seconds(ours), None);
        }
        let quickest = rivals.iter().map(|&(_, theirs)| theirs).fold(f64::INFINITY, f64::min);
        for (name, theirs) in rivals {
            let ratio = theirs / ours;
            let bound = at_least.filter(|_| *theirs == quickest);
            let judged = bound.map(|bound| Target::AtLeast(bound).judge(ratio, format!("{bound}×")));
            let other = format!("{name}: {}", Figure::Seconds(*theirs));
            self.push(measure, Figure::Seconds(ours), other, format!("{ratio:.1}× quicker"), judged);
        }
    }

    fn push(&mut self, measure: &str, ours: Figure, other: String, ratio: String, judged: Option<[String; 2]>) {
        let [target, result] = judged.unwrap_or_default();
        self.rows.push([self.scenario.into(), measure.into(), ours.to_string(), other, ratio, target, result]);
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "\n| Scenario | Measure | Gauntlet | Compared with | Ratio | Target | Result |")?;
        writeln!(out, "|{}", " --- |".repeat(7))?;
        self.rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
        writeln!(out)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "- {note}"))
    }
}
