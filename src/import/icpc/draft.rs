//! All that was read from a package.

use super::checker::{self, Checker};
use super::includes::{self, Include};
use super::metadata::Metadata;
use super::scoring::{self, Scoring};
use super::solutions::{self, Solution};
use super::statement::{self, Statement};
use super::test_data::{self, Data};
use super::unused;
use super::validators::{self, Validator};
use crate::import::error::{Error, unsupported};
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::import::staging::{NewFile, Place};
use crate::language::Languages;

pub struct Draft {
    pub metadata: Metadata,
    pub(super) title: String,
    pub(super) statement: Statement,
    pub(super) data: Data,
    pub(super) scoring: Scoring,
    pub(super) checker: Option<Checker>,
    pub(super) validators: Vec<Validator>,
    pub(super) includes: Vec<Include>,
    pub(super) solutions: Vec<Solution>,
    pub(super) has_pypy: bool,
}

#[derive(serde::Serialize)]
pub struct Contents {
    pub examples: usize,
    pub hidden_tests: usize,
    pub groups: usize,
    /// The run that the time limit was derived from, unless one was given.
    pub slowest: Option<Slowest>,
    pub solutions: usize,
    pub mistakes: usize,
}

#[derive(serde::Serialize)]
pub struct Slowest {
    /// Within the package.
    pub path: String,
    pub time_ms: f64,
}

impl Draft {
    /// Writes every file but the solutions, of which timing may still leave some out.
    pub fn read(package: &mut Package, place: &Place, left_out: &mut Omissions) -> Result<Self, Error> {
        package.ignore_names(unused::is_misnamed);
        let metadata = Metadata::read(package, left_out)?;
        if package.has_folder("static_validator") {
            return Err(unsupported("static_validator/", "static validators"));
        }
        let data = test_data::read(package, &metadata, left_out)?;
        let checker = checker::read(package, &metadata, left_out)?;
        let gives_scores = checker.as_ref().is_some_and(|checker| checker.gives_scores);
        let scoring = scoring::read(&data, &metadata, gives_scores, left_out)?;
        let statement = statement::read(package, &metadata, &data.shown_samples, left_out)?;
        let validators = validators::read(package, &metadata, &data, left_out);
        let solutions = solutions::read(package, &metadata, left_out)?;
        let includes = includes::read(package, &metadata, &solutions, left_out)?;
        unused::note(package, &statement, left_out);

        let languages = Languages::load(Some(place.workspace)).map_err(Error::Refused)?;
        let has_pypy = languages.all().iter().any(|language| language.pypy().is_some());
        if !has_pypy && solutions.iter().any(Solution::is_python) {
            let reason = "PyPy, which contest judges run Python with. Until you install `pypy3`, these may time out";
            left_out.add("submissions/*/*.py", reason);
        }
        let title = statement.title.clone().unwrap_or_else(|| place.slug.into());
        let draft =
            Self { metadata, title, statement, data, scoring, checker, validators, includes, solutions, has_pypy };
        place.fill(package, draft.files())?;
        Ok(draft)
    }

    fn files(&self) -> impl Iterator<Item = NewFile> {
        let checker = self.checker.iter().map(|checker| &checker.program);
        let programs = checker.chain(self.validators.iter().map(|validator| &validator.program));
        let named = programs
            .flat_map(|program| program.others.iter().chain([&program.main]))
            .chain(self.includes.iter().flat_map(|include| &include.files))
            .chain(&self.statement.files);
        self.data.tests.iter().flat_map(|test| test.files()).chain(named.cloned())
    }

    pub fn write_solutions(&self, package: &Package, place: &Place) -> Result<(), Error> {
        place.fill(package, self.solutions.iter().map(|solution| NewFile::text(&solution.path, &solution.text)))
    }

    pub fn contents(&self, slowest: Option<Slowest>) -> Contents {
        let examples = self.data.tests.iter().filter(|test| test.is_sample()).count();
        let solutions = self.solutions.iter().filter(|solution| solution.expectation.is_accepted()).count();
        Contents {
            examples,
            hidden_tests: self.data.tests.len() - examples,
            groups: self.scoring.groups.len(),
            slowest,
            solutions,
            mistakes: self.solutions.len() - solutions,
        }
    }
}
