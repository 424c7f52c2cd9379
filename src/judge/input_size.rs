//! How large an input is, in words that give none of its values away.

use super::{Job, Judge, kind};
use crate::model::judgement::Judgement;
use crate::model::names::grouped;
use crate::model::value::Value;
use crate::problem::Kind;
use crate::sandbox::Cancel;

impl Judge {
    /// Of the first test that failed, if that is hidden.
    pub fn failed_input_size(&self, job: &Job, judgement: &Judgement, cancel: &Cancel) -> Option<String> {
        let at = judgement.tests.iter().position(|test| test.verdict.is_failure())?;
        let suite = self.suite(&job.problem, judgement.examples_only, cancel).ok()?;
        let case = suite.cases.get(at).filter(|case| case.label.hidden)?;
        let sizes: Vec<_> = match job.problem.kind {
            Kind::Cargo(_) => return None,
            Kind::Streams(_) => vec![counted(case.size, "byte")],
            Kind::Function(_) => {
                let values = kind::of(&job.problem).input_values(&case.input)?;
                values.iter().filter_map(|(name, value)| Some(format!("{name}: {}", size(value)?))).collect()
            }
        };
        (!sizes.is_empty()).then(|| sizes.join("; "))
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count as i128), if count == 1 { "" } else { "s" })
}

fn size(value: &Value) -> Option<String> {
    match value {
        Value::Int(number) => Some(counted(number.unsigned_abs().to_string().len(), "digit")),
        Value::Text(text) => Some(counted(text.chars().count(), "character")),
        Value::List(rows) => {
            let columns = rows.first().map_or(0, |row| row.items().len());
            let is_grid = columns > 0 && rows.iter().all(|row| row.items().len() == columns);
            let times = format!("{} × {} items", grouped(rows.len() as i128), grouped(columns as i128));
            Some(if is_grid { times } else { counted(rows.len(), "item") })
        }
        _ => None,
    }
}
