//! An assignment's submissions as files.

use std::collections::BTreeSet;
use std::path::Path;

use super::db::Database;
use super::db::submissions::Received;
use super::grades::Grades;
use crate::disk::write;
use crate::model::score::format_points;

/// Writes every submission under `submissions/LOGIN/ID/`, and lists them in `submissions.csv`.
pub fn write_submissions(db: &Database, received: &[Received], grades: &Grades, out: &Path) -> anyhow::Result<()> {
    let counted: BTreeSet<_> = grades.counted().iter().map(|one| one.id).collect();
    let mut list = csv::Writer::from_writer(Vec::new());
    list.write_record(["id", "login", "problem", "received", "verdict", "score", "counts"])?;
    for one @ Received { id, login, problem, at, outcome, .. } in received {
        let (files, folder) = (db.submission(*id)?.files, out.join(one.folder()));
        for file in files.all() {
            write::replace_unsynced(&folder.join(&file.path), file.legacy.as_deref().unwrap_or(file.text.as_bytes()))?;
        }
        list.write_record([
            id.to_string().as_str(),
            login,
            problem,
            &jiff::Timestamp::from_millisecond(*at)?.to_string(),
            outcome.map_or("", |outcome| outcome.verdict.label()),
            &outcome.and_then(|outcome| outcome.score).map(format_points).unwrap_or_default(),
            if counted.contains(id) { "yes" } else { "no" },
        ])?;
    }
    Ok(write::replace(&out.join("submissions.csv"), &list.into_inner()?)?)
}
