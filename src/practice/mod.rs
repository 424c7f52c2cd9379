//! A student's loop: start, test, ask for a hint, and see the progress made.

pub mod assessment;
pub mod cases;
pub mod clock;
pub mod curriculum;
#[cfg(feature = "web")]
pub mod draft;
pub mod editor;
mod examples;
pub mod growth;
pub mod growth_chart;
pub mod mistakes;
pub mod next;
pub mod own_work;
pub mod progress;
pub mod project;
pub mod saves;
pub mod shelf;
pub mod start;
pub mod statement;
pub mod student;
pub mod summary;

use std::path::Path;

use crate::grading::{Event, Grader, Options, Pairing, Search};
use crate::model::judgement::Judgement;
use crate::render::audience::Audience;
use crate::sandbox::Cancel;
use crate::store::{Code, Slip, Store, StoreError};
use crate::submission::Sources;

pub struct Attempted {
    pub judgement: Judgement,
    /// The practice test that this attempt belongs to, or why the history could not be used.
    pub clock: Result<Option<clock::Sheet>, StoreError>,
}

/// A run that a student has asked for.
pub struct Request<'a> {
    pub pairing: &'a Pairing<'a>,
    pub options: Options,
    pub search: Search,
    /// When they asked. A wait for the machine does not make the attempt late.
    pub began: i64,
}

/// Grades a file and records the attempt, before anyone sees the verdict. `None` means cancelled.
pub fn attempt(
    grader: &Grader,
    root: &Path,
    Request { pairing, options, search, began }: Request,
    cancel: &Cancel,
    events: &mut dyn FnMut(Event),
) -> Option<Attempted> {
    let (mut clock, mut recorded) = (Ok(None), None);
    let judgement = grader.grade(pairing, options, search, cancel, &mut |event| {
        if let Event::Judged(judgement) = event {
            clock = Store::open(root).and_then(|store| {
                let id = store.record(began, &Audience::Owner.view(judgement), Slip::of(judgement), &code(pairing))?;
                let sheet = clock::after_attempt(&store, &judgement.author, began);
                recorded = Some((store, id));
                sheet
            });
        }
        events(event);
    })?;
    if let Some(((store, id), diagnosis)) = recorded.zip(judgement.advice.diagnosis.as_ref()) {
        // The attempt itself is safe, and its diagnosis is about to be shown.
        let _ = store.add_diagnosis(id, diagnosis);
    }
    Some(Attempted { judgement, clock })
}

fn code(Pairing { entry, submission }: &Pairing) -> Code {
    let Sources { main, others } = &submission.files;
    let files = entry.project().into_iter().flat_map(|project| project.editable_files(main, others));
    Code { source: main.text.clone(), files: files.map(|(name, file)| (name, file.text)).collect() }
}
