//! A submission: an author and their files.

use std::path::Path;

use super::discover::{Walked, walk};
use super::helpers::{OnDisk, helpers};
use super::read::read_source;
use crate::model::interface::Source;
use crate::model::judgement::Judgement;
use crate::model::project::{MAX_FILES, MAX_MIB, Project, folder_of};
use crate::model::report::SubmissionResult;

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Submission {
    pub author: String,
    pub files: Sources,
    /// The main file answers other problems too, whose broken functions must not cost it this one.
    #[serde(default)]
    pub answers_several: bool,
}

#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct Sources {
    /// The file that answers the problem, and says which language it is in.
    pub main: Source,
    /// The files that it is built with.
    pub others: Vec<Source>,
}

impl Sources {
    /// `main` with the helpers that lie beside `file`, where it is saved.
    pub fn beside(file: &Path, main: Source) -> Self {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let helpers = helpers(&name, &main.text, &OnDisk(file.parent().unwrap_or(file)));
        Self::with_helpers(main, helpers)
    }

    /// `main` with the other editable files of its crate. A lone file has only the modules that it names.
    pub fn of_crate(file: &Path, main: Source, project: &Project) -> Result<Self, String> {
        let Some(root) = project.root_of(&main.path).map(str::to_owned) else { return Ok(Self::beside(file, main)) };
        let folder = file.ancestors().nth(main.path[root.len()..].split('/').count()).unwrap_or(file);
        let (mut others, mut bytes) = (Vec::new(), 0);
        for (path, walked) in walk(folder) {
            let shown = format!("{root}{}", crate::disk::shown(&path, folder));
            let cause = match walked {
                _ if shown == main.path || project.name_of(&shown, &main.path).is_none() => continue,
                Walked::Litter => continue,
                Walked::Refused(cause) => cause,
                Walked::File => match read_source(&path, &shown) {
                    Ok(source) if others.len() < MAX_FILES && bytes + source.text.len() <= MAX_MIB << 20 => {
                        bytes += source.text.len();
                        others.push(source);
                        continue;
                    }
                    Ok(_) => format!(
                        "with it, the crate has more than the limit of {MAX_FILES} files or {MAX_MIB} MiB; remove some"
                    ),
                    Err(_) if !shown.ends_with(".rs") => continue,
                    Err(error) => error.to_string(),
                },
            };
            return Err(format!("{shown}: {cause}"));
        }
        Ok(Self { main, others })
    }

    pub fn all(&self) -> impl Iterator<Item = &Source> {
        [&self.main].into_iter().chain(&self.others)
    }

    /// The file that a result quotes a line of.
    pub fn marked_in(&self, result: &SubmissionResult) -> &Source {
        let is_marked = |file: &&Source| result.marks.first().is_some_and(|mark| mark.path == file.path);
        self.others.iter().find(is_marked).unwrap_or(&self.main)
    }

    /// Of the main file's text, followed by the others'.
    pub fn digest(&self) -> String {
        blake3::hash(String::from_iter(self.all().map(|file| file.text.as_str())).as_bytes()).to_string()
    }

    /// The helpers' paths start at the folder of `main`.
    pub fn with_helpers(main: Source, helpers: Vec<Source>) -> Self {
        let placed = |helper: Source| Source { path: format!("{}{}", folder_of(&main.path), helper.path), ..helper };
        Self { others: helpers.into_iter().map(placed).collect(), main }
    }

    /// Adds those helpers of an earlier version that this one does not have itself.
    pub fn borrow_helpers(&mut self, earlier: &Self) {
        for helper in &earlier.others {
            let path = helper.path.replacen(folder_of(&earlier.main.path), folder_of(&self.main.path), 1);
            if path != self.main.path && self.others.iter().all(|own| own.path != path) {
                self.others.push(Source { path, ..helper.clone() });
            }
        }
    }
}

impl Submission {
    pub fn new(author: &str, main: Source) -> Self {
        Self { author: author.into(), files: Sources { main, others: Vec::new() }, answers_several: false }
    }

    pub fn unjudged(&self, slug: &str, points: u32) -> Judgement {
        Judgement {
            author: self.author.clone(),
            problem: slug.into(),
            path: self.files.main.path.clone(),
            source_digest: self.files.digest(),
            max_score: points,
            ..Judgement::default()
        }
    }
}
