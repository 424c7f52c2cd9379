//! What `grade` leaves on disk: the results, the filled gradebook, and the scores to compare the next run with.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::ensure;
use rustix::fs::{Access, access};

use crate::class::gradebook::Gradebook;
use crate::class::graded::Class;
use crate::class::intake::Intake;
use crate::class::output;
use crate::class::regrade::Scores;
use crate::class::similar::{self, Cutoff};
use crate::cli::Context;
use crate::disk::cache::{Cache, Key};
use crate::disk::write;
use crate::grading::Fault;
use crate::model::names;
use crate::workspace::Workspace;

pub struct Destination<'a> {
    pub out: Option<&'a Path>,
    pub gradebook: Option<&'a Gradebook>,
    /// What says that a run without `out` is a repeat of another.
    pub inputs: Vec<&'a PathBuf>,
    /// A run for one problem is no repeat of a run for all.
    pub problem: Option<&'a str>,
}

pub enum Saved {
    /// A line for each thing that was written.
    Written(Vec<String>),
    /// A fault has left this run without scores that the last one has.
    Withheld,
}

impl Destination<'_> {
    /// Finds out before the grading what would otherwise be found out after it.
    pub fn check(&self, lists: &[&PathBuf]) -> anyhow::Result<()> {
        if let Some(out) = self.out {
            for list in lists {
                let is_safe = !output::would_replace(out, list);
                ensure!(
                    is_safe,
                    "the results would replace {}. Rename it, or choose another folder for --out",
                    list.display()
                );
            }
            check_writable(out)?;
            check_writable(&out.join("feedback"))?;
        } else if let Some(gradebook) = self.gradebook {
            check_writable(&self.filled_path(gradebook).with_file_name("."))?;
        }
        Ok(())
    }

    /// The export itself is never changed: the copy goes beside it, or into `out`.
    fn filled_path(&self, gradebook: &Gradebook) -> PathBuf {
        let name = format!("{}-filled.csv", gradebook.path().file_stem().unwrap_or_default().to_string_lossy());
        self.out.map_or_else(|| gradebook.path().with_file_name(&name), |out| out.join(&name))
    }

    pub fn save(
        &self,
        context: &Context,
        workspace: &Workspace,
        class: &mut Class,
        intake: &Intake,
    ) -> anyhow::Result<Saved> {
        let lock = self.out.map(|out| lock(context, out)).transpose()?;
        let (cache, key) = (Cache::open().ok(), self.key(workspace));
        let stored = self.out.and_then(output::earlier_scores);
        let has_earlier_files =
            stored.is_some() || self.gradebook.is_some_and(|export| self.filled_path(export).exists());
        let mut is_spoilt = false;
        if let Some(earlier) = stored.or_else(|| cache.as_ref()?.get_json(key)) {
            let entries = workspace.catalog().entries().iter();
            let unreadable: Vec<_> =
                entries.filter(|entry| entry.outline().is_err()).map(|entry| entry.slug()).collect();
            is_spoilt = earlier.would_be_spoilt(&class.students, &unreadable);
            class.changes = earlier.changes(&class.students);
        }
        if is_spoilt && has_earlier_files {
            return Ok(Saved::Withheld);
        }
        let mut written = Vec::new();
        if let Some(gradebook) = self.gradebook {
            let (filled, path) = (gradebook.fill(&mut class.students), self.filled_path(gradebook));
            write::replace(&path, &filled.bytes)?;
            class.warnings.extend(filled.warnings);
            let (count, column) = (names::count(filled.count, "score"), gradebook.column());
            written.push(format!("Filled in {count} under `{column}`, for upload: {}", path.display()));
        }
        if let Some(folder) = self.out {
            let kept = output::remove_stale(class, folder);
            class
                .warnings
                .extend(kept.iter().map(|path| format!("{} is from an earlier run; delete it", path.display())));
            let pairs = similar::pairs(&intake.files, workspace, Cutoff::default(), context.jobs());
            output::write_all(class, intake, &pairs, folder)?;
            written.push(format!(
                "Wrote gradebook.csv, results.json, junit.xml, report.html and feedback/ to {}",
                folder.display()
            ));
        }
        if !is_spoilt {
            // Should this fail, only the next run's comparison is lost.
            let _ = cache.map(|cache| cache.put_json(key, &Scores::of(&class.students)));
        }
        drop(lock);
        Ok(Saved::Written(written))
    }

    fn key(&self, workspace: &Workspace) -> Key {
        let paths = self.inputs.iter().filter_map(|path| path.canonicalize().ok()).chain([workspace.root().into()]);
        let key = self.problem.into_iter().fold(Key::new("last scores"), Key::with);
        paths.fold(key, |key, path| key.with(path.as_os_str().as_encoded_bytes()))
    }
}

/// Nothing is made yet, so a run that stops early leaves no trace.
fn check_writable(folder: &Path) -> Result<(), Fault> {
    let nearest = folder.ancestors().find(|path| path.symlink_metadata().is_ok()).unwrap_or(Path::new("."));
    let cause = match access(nearest, Access::WRITE_OK | Access::EXEC_OK) {
        _ if !nearest.is_dir() => "it is not a folder".into(),
        Err(error) => std::io::Error::from(error).to_string(),
        Ok(()) => return Ok(()),
    };
    Err(Fault::Machine(format!(
        "cannot write the results in {}: {cause}. Choose another folder with --out",
        nearest.display()
    )))
}

/// Held while results are compared and written, so that two graders never mix theirs.
fn lock(context: &Context, out: &Path) -> Result<File, Fault> {
    let folder = fs::create_dir_all(out).and_then(|()| File::open(out));
    let folder = folder.map_err(|error| {
        Fault::Machine(format!("cannot make {}: {error}. Choose another folder with --out", out.display()))
    })?;
    if matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) {
        context.console.warn(&format!("another grader is writing to {}; waiting for it", out.display()));
        // Where locks do not work, each file still appears whole.
        let _ = folder.lock();
    }
    Ok(folder)
}
