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
    rows: Vec<[String; 4]>,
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

    /// The last cell of a row.
    fn judge(self, value: f64, shown_bound: impl Display) -> String {
        let (sign, is_met) = match self {
            Self::AtMost(bound) => ('≤', value <= bound),
            Self::AtLeast(bound) => ('≥', value >= bound),
        };
        format!("{sign}{shown_bound}{}", if is_met { "" } else { " MISSED" })
    }
}

impl Table {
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

    /// A figure against a bound in its own unit.
    pub fn absolute(&mut self, measure: &str, ours: Figure, target: Option<Target>) {
        let judged = target.map(|target| target.judge(ours.value(), ours.with_value(target.bound())));
        self.push(measure, ours, String::new(), judged);
    }

    /// Our time as a multiple of another time.
    pub fn share(&mut self, measure: &str, ours: f64, (name, theirs): (&str, f64), at_most: Option<f64>) {
        let ratio = ours / theirs;
        let judged = at_most.map(|bound| Target::AtMost(bound).judge(ratio, format!("{bound}×")));
        self.push(measure, Figure::Seconds(ours), format!("{ratio:.2}× {name}"), judged);
    }

    /// How many times quicker we are than a peer's quickest way. A peer that is not installed has no times.
    pub fn speedup(&mut self, measure: &str, ours: f64, (name, theirs): (&str, &[f64]), at_least: f64) {
        let Some(ratio) = theirs.iter().map(|theirs| theirs / ours).reduce(f64::min) else {
            return self.absolute(measure, Figure::Seconds(ours), None);
        };
        let judged = Target::AtLeast(at_least).judge(ratio, format!("{at_least}×"));
        self.push(measure, Figure::Seconds(ours), format!("{ratio:.1}× quicker than {name}"), Some(judged));
    }

    fn push(&mut self, measure: &str, ours: Figure, ratio: String, judged: Option<String>) {
        self.rows.push([measure.into(), ours.to_string(), ratio, judged.unwrap_or_default()]);
    }
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "\n| Measure | Gauntlet | Ratio | Target |")?;
        writeln!(out, "|{}", " --- |".repeat(4))?;
        self.rows.iter().try_for_each(|row| writeln!(out, "| {} |", row.join(" | ")))?;
        writeln!(out)?;
        self.notes.iter().try_for_each(|note| writeln!(out, "- {note}"))
    }
}
