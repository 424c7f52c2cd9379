//! Which programs of tests a stage has. Those without any of its tests are not built.

use super::doctests::{self, Doctest, Expectation};
use super::outline::test_code;
use super::overlay;
use super::recipe::{Recipe, Role, Target};
use super::tree::{Layout, Stage, Tree};
use crate::language::rust::tokens::lex;
use crate::model::project::{Layer, Project, folder_of};

const DOCTESTS: &str = "doc";
const DOCTESTS_FILE: &str = "gauntlet-doctests.rs";

/// One program of tests, or one example that must not compile.
pub struct Unit {
    pub stage: Stage,
    pub target: Target,
    pub tree: Tree,
    /// Those from doc comments that it is made of.
    pub examples: Vec<Doctest>,
    /// Hidden files change what its open tests do, so those count again.
    pub is_changed: bool,
}

impl Unit {
    /// What the names of its tests begin with.
    pub fn prefix(&self) -> String {
        let is_bare = self.target.is_in_source() && self.examples.is_empty();
        if is_bare { String::new() } else { format!("{}::", self.target.name) }
    }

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
        let brought = if stage == Stage::Open { &self.project.open } else { &self.project.hidden };
        let changing = if stage == Stage::Open { Vec::new() } else { overlay::changing_files(self.project) };
        let with_std = |mut tree: Tree, root: &str| {
            tree.get_mut(root)?.append(&layout.standard_library());
            Some(tree)
        };
        for target in self.recipe.targets.iter().filter(|target| target.role == Role::Tests) {
            let reaches = |name: &&str| *name == target.root || !name.starts_with("tests/") || !self.is_root(name);
            let has_open_tests = self.units.iter().any(|unit| unit.target.root == target.root);
            let is_changed = has_open_tests && changing.iter().any(reaches);
            if (is_changed || self.may_have_tests(target, brought))
                && let Some(tree) = with_std(tree.clone(), &target.root)
            {
                self.units.push(Unit { stage, target: target.clone(), tree, examples: Vec::new(), is_changed });
            }
        }
        let Some(library) = self.recipe.libraries().last() else { return };
        let must_fail = |example: &Doctest| example.expectation == Expectation::DoesNotCompile;
        let (apart, together): (Vec<_>, Vec<_>) = self.new_examples(layout, library).into_iter().partition(must_fail);
        let sets = apart.into_iter().map(|example| vec![example]).chain([together]);
        for examples in sets.filter(|examples| !examples.is_empty()) {
            let mut tree = tree.clone();
            tree.insert(DOCTESTS_FILE.into(), doctests::as_crate(&examples, &library.name, layout));
            let (target, tree) = (self.doctests_target(library), with_std(tree, DOCTESTS_FILE).unwrap_or_default());
            self.units.push(Unit { stage, target, tree, examples, is_changed: false });
        }
    }

    /// Whether these files can bring it any that count.
    fn may_have_tests(&self, target: &Target, brought: &Layer) -> bool {
        let mut code = brought.iter().filter(|(name, _)| name.ends_with(".rs"));
        if target.is_in_source() {
            let holds_tests = |text: &str| !test_code(&lex(text).unwrap_or_default()).is_empty();
            let mut sources = code.filter(|(name, _)| !name.starts_with("tests/"));
            return sources.any(|(name, file)| self.project.is_test_file(name) || holds_tests(&file.text));
        }
        let may_be_a_module = |name: &str| name.starts_with(folder_of(&target.root)) && !self.is_root(name);
        !self.project.skips(&format!("{}::", target.name))
            && code.any(|(name, _)| *name == target.root || may_be_a_module(name))
    }

    fn is_root(&self, name: &str) -> bool {
        self.recipe.targets.iter().any(|target| target.root == name)
    }

    /// The library's examples that count, and that an earlier stage does not have.
    fn new_examples(&self, layout: &Layout, library: &Target) -> Vec<Doctest> {
        let is_in_library = |name: &str| {
            let is_program = name.contains("/bin/") || self.is_root(name) && name != library.root;
            let is_code = name.ends_with(".rs") && !self.project.is_test_file(name);
            name.starts_with(folder_of(&library.root)) && is_code && !is_program
        };
        let files = layout.given.iter().filter(|(name, _)| is_in_library(name)).map(|(_, file)| file);
        let earlier: Vec<_> = self.units.iter().flat_map(|unit| &unit.examples).map(|example| &example.code).collect();
        let counts = |example: &Doctest| !self.project.skips(&format!("{DOCTESTS}::{}", example.name));
        doctests::doctests(files)
            .into_iter()
            .filter(|example| counts(example) && !earlier.contains(&&example.code))
            .collect()
    }

    /// Examples can use the library, and all that its own tests can.
    fn doctests_target(&self, library: &Target) -> Target {
        let is_its_tests = |target: &&Target| target.role == Role::Tests && target.root == library.root;
        let mut target = self.recipe.targets.iter().find(is_its_tests).unwrap_or(library).clone();
        target.externs.retain(|(name, _)| *name != library.name);
        target.externs.push((library.name.clone(), library.library_file().into()));
        Target { name: DOCTESTS.into(), root: DOCTESTS_FILE.into(), role: Role::Tests, ..target }
    }
}
