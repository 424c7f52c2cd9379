//! Puts emailed or mended files in place of students' own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::str::FromStr;

use super::InputError;
use super::assignment::Assignment;
use super::enrolment::{Enrolment, Sender};
use super::intake::Intake;
use super::roster::Listed;
use super::student::{Deduction, Work};

impl FromStr for Deduction {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str, most: f64| text.trim().parse().ok().filter(|number| (0.0..=most).contains(number));
        let deduction = match text.strip_suffix('%') {
            Some(percent) => number(percent, 100.0).map(Self::Percent),
            None => number(text, 1e6).map(Self::Points),
        };
        deduction.ok_or("write a percentage such as 10%, or points such as 2.5")
    }
}

/// Files that were read from `folder`, as a download is.
pub struct Repairs<'a> {
    pub folder: &'a Path,
    pub intake: Intake<'a>,
    pub deduction: Deduction,
}

impl<'a> Repairs<'a> {
    /// A repair replaces a student's answers to its problem, but not their helpers or the rest of their crate.
    /// It is as late as the last of them.
    pub fn apply(self, class: &mut Intake<'a>, assignment: &Assignment, roster: &[Listed]) -> Result<(), InputError> {
        let refusal = |cause: String| InputError::new(self.folder, cause);
        if let Some(file) = self.intake.unmatched.first() {
            return Err(refusal(format!("{} cannot replace anything: {}", file.path, file.reason)));
        }
        if self.intake.files.is_empty() {
            return Err(refusal(
                "it holds no solution. Give it a folder for each student, as in ada/two-sum.rs".into(),
            ));
        }
        let enrolment = Enrolment::new(&class.senders, roster, assignment.group_work);
        // For each sender of repairs, the class's senders whose work they replace.
        let mut owners = Vec::new();
        let mut newcomers = BTreeMap::new();
        for Sender { author, person, .. } in &self.intake.senders {
            let names = [Some(author), person.site_id.as_ref()];
            let found = names.into_iter().flatten().find_map(|name| enrolment.find(name).first().copied());
            let index = found.ok_or_else(|| {
                refusal(format!("`{author}` fits no one student. Name each folder in it by a student's login or id"))
            })?;
            let student = &enrolment.students[index];
            owners.push(if student.senders.is_empty() {
                vec![*newcomers.entry(index).or_insert_with(|| {
                    class.senders.push(Sender {
                        author: student.author.clone(),
                        person: student.person.clone(),
                        ..Sender::default()
                    });
                    class.senders.len() - 1
                })]
            } else {
                student.senders.clone()
            });
        }
        let mut repairs = self.intake.files;
        let mut replaced = BTreeSet::new();
        for repair in &mut repairs {
            let (senders, slug) = (&owners[repair.sender], repair.pairing.entry.slug());
            let own =
                class.files.iter().filter(|file| senders.contains(&file.sender) && file.pairing.entry.slug() == slug);
            let original = own.max_by_key(|file| file.receipt.time());
            repair.sender = original.map_or(senders[0], |file| file.sender);
            repair.receipt = original.map_or_else(|| class.last_receipt(repair.sender), |file| file.receipt.clone());
            repair.work = Work::Repair(self.deduction);
            repair.pairing.submission.author.clone_from(&class.senders[repair.sender].author);
            if let Some(original) = original {
                let (files, earlier) = (&mut repair.pairing.submission.files, &original.pairing.submission.files);
                match repair.pairing.entry.project() {
                    Some(project) => files.borrow_crate(earlier, project),
                    None => files.borrow_helpers(earlier),
                }
            }
            replaced.extend(senders.iter().map(|sender| (*sender, slug)));
        }
        class
            .ignore("a repaired file replaces it", |file| replaced.contains(&(file.sender, file.pairing.entry.slug())));
        class.files.extend(repairs);
        class.ignored.extend(self.intake.ignored);
        class.outside.extend(self.intake.outside);
        Ok(())
    }
}
