//! Which programs of tests a stage has. Those without any of its tests are not built.

use super::doctests::{self, Doctest, Expectation};
use super::outline::test_code;
use super::overlay;
use super::recipe::{Recipe, Role, Target};
use super::tree::{Layout, Stage, Tree};
use crate::language::rust::tokens::lex;
use crate::model::project::{CARGO_MANIFEST, Layer, Project, folder_of};

const DOCTESTS: &str = "doc";

/// One program of tests, or one example that must not compile.
pub struct Unit {
    pub stage: Stage,
    pub target: Target,
    pub tree: Tree,
    /// Those from doc comments that it is made of.
    pub examples: Vec<Doctest>,
    /// Hidden files change what all its open tests do, so those count again.
    pub is_changed: bool,
}

impl Unit {
    /// Roughly how long it takes to build.
    pub fn weight(&self) -> usize {
        self.tree.get(&self.target.root).map_or(0, |file| file.text.len())
    }
}

pub struct Planner<'a> {
    pub project: &'a Project,
    pub recipe: &'a Recipe,
    pub units: Vec<Unit>,
}

impl Planner<'_> {
    pub fn add(&mut self, layout: &Layout) {
        let (stage, tree) = (layout.stage, layout.with_tests());
        let (brought, changed) = match stage {
            Stage::Open => (&self.project.open, Vec::new()),
            Stage::Hidden => (&self.project.hidden, overlay::changes(self.project).files),
        };
        let unit = |target: Target, mut tree: Tree, examples, is_changed| {
            tree.get_mut(&target.root)?.append(&layout.standard_library());
            Some(Unit { stage, target, tree, examples, is_changed })
        };
        for target in self.recipe.targets.iter().filter(|target| target.role == Role::Tests) {
            let reaches = |name: &&str| *name == target.root || !name.starts_with("tests/") || !self.is_root(name);
            let has_open_tests = self.units.iter().any(|unit| unit.target.root == target.root);
            let is_changed = has_open_tests && changed.iter().any(reaches);
            if is_changed || self.may_have_tests(target, brought) {
                self.units.extend(unit(target.clone(), tree.clone(), Vec::new(), is_changed));
            }
        }
        for library in self.recipe.libraries() {
            let target = self.doctests_target(library);
            let mut examples = self.new_examples(layout, library);
            examples.retain(|example| !self.project.skips(&format!("{}{}", target.prefix(), example.name)));
            let must_fail = |example: &Doctest| example.expectation == Expectation::DoesNotCompile;
            let (apart, together): (Vec<_>, Vec<_>) = examples.into_iter().partition(must_fail);
            let sets = apart.into_iter().map(|example| vec![example]).chain([together]);
            for examples in sets.filter(|examples| !examples.is_empty()) {
                let mut tree = tree.clone();
                tree.insert(target.root.clone(), doctests::as_crate(&examples, &library.name, layout));
                self.units.extend(unit(target.clone(), tree, examples, false));
            }
        }
    }

    /// Whether these files can bring it any that count.
    fn may_have_tests(&self, target: &Target, brought: &Layer) -> bool {
        let holds_tests = |name: &str, text: &str| {
            !target.is_in_source()
                || self.project.is_test_file(name)
                || !test_code(&lex(text).unwrap_or_default()).is_empty()
        };
        let is_skipped = !target.prefix().is_empty() && self.project.skips(&target.prefix());
        !is_skipped && brought.iter().any(|(name, file)| self.may_be_in(target, name) && holds_tests(name, &file.text))
    }

    fn may_be_in(&self, target: &Target, name: &str) -> bool {
        let is_near = name.starts_with(folder_of(&target.root)) && name.ends_with(".rs");
        name == target.root || is_near && !self.is_root(name)
    }

    fn is_root(&self, name: &str) -> bool {
        self.recipe.targets.iter().any(|target| target.root == name)
    }

    /// The library's examples that an earlier stage does not have.
    fn new_examples(&self, layout: &Layout, library: &Target) -> Vec<Doctest> {
        let manifest = self.project.open.get(&format!("{}{CARGO_MANIFEST}", library.package_folder()));
        let manifest = manifest.and_then(|manifest| manifest.text.parse::<toml::Table>().ok()).unwrap_or_default();
        let has_any = manifest.get("lib").and_then(|lib| lib.get("doctest")?.as_bool()).unwrap_or(true);
        let is_documented =
            |name: &str| self.may_be_in(library, name) && !name.contains("/bin/") && !self.project.is_test_file(name);
        let files = layout.given.iter().filter(|(name, _)| has_any && is_documented(name)).map(|(_, file)| file);
        let earlier = self.units.iter().filter(|unit| unit.stage != layout.stage).flat_map(|unit| &unit.examples);
        let earlier: Vec<_> = earlier.map(|example| &example.code).collect();
        let mut examples = doctests::doctests(files, library, layout);
        examples.retain(|example| !earlier.contains(&&example.code));
        examples
    }

    /// Examples can use the library, and all that its own tests can.
    fn doctests_target(&self, library: &Target) -> Target {
        let is_its_tests = |target: &&Target| target.role == Role::Tests && target.root == library.root;
        let mut target = self.recipe.targets.iter().find(is_its_tests).unwrap_or(library).clone();
        target.externs.retain(|(name, _)| *name != library.name);
        target.externs.push((library.name.clone(), library.library_file().into()));
        Target { name: DOCTESTS.into(), root: format!("examples-of-{}.rs", library.name), role: Role::Tests, ..target }
    }
}
