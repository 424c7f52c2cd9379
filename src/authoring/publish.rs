//! Writes the students' copy of problems. It is built from what may be shown, not by removing what may not.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml_edit::visit_mut::{self, VisitMut};
use toml_edit::{Array, DocumentMut, InlineTable, Table};

use super::scaffold::SAMPLE_REFERENCES;
use super::{Error, toml_text};
use crate::disk::write;
use crate::grading::Grader;
use crate::judge::unsearchable;
use crate::language::{LANGUAGES_FILE, Languages};
use crate::model::interface::Source;
use crate::problem::{Entry, Kind, MANIFEST, Outline, PRACTICE_FILE, Problem, TEST_LIST};
use crate::render::markdown;
use crate::workspace::{TRACKS_FILE, Tracks};

#[rustfmt::skip]
const PUBLIC_KEYS: [&str; 21] = [
    "languages", "source", "license",
    "format", "title", "summary", "tags", "difficulty", "points", "minutes", "signature", "trait", "statement", "hints",
    "limits", "rust", "rules", "compare", "constraints", "include", "cargo",
];

const MAX_PROBLEM_BYTES: usize = 1 << 20;

/// What a students' copy can judge by.
#[derive(Clone, Copy, PartialEq)]
pub enum Tests {
    Examples,
    Practice,
}

/// One that was marked so, or whose reference is still what `new` wrote.
pub fn is_draft(entry: &Entry, languages: &Languages) -> bool {
    let is_untouched = |problem: Outline| {
        problem.reference.as_ref().is_some_and(|source| {
            SAMPLE_REFERENCES.contains(&source.text.as_str())
                || source.text == problem.starter_in(languages.of_source(source))
        })
    };
    entry.draft || entry.outline().is_ok_and(is_untouched)
}

/// Checks everything first, so that a refusal leaves `target` as it was. Nothing under `submissions/` is replaced.
/// Gives a warning for each thing that a copy cannot do.
pub fn publish(
    grader: &Grader,
    problems: &[(&Entry, Arc<Problem>)],
    tests: Tests,
    target: &Path,
) -> Result<Vec<String>, Error> {
    let mut files: Vec<(PathBuf, Vec<u8>)> = Vec::new();
    let mut warnings = Vec::new();
    let root = problems.first().and_then(|(entry, _)| entry.folder.ancestors().nth(2));
    let tracks = root.map(Tracks::read).transpose().map_err(Error::Usage)?.unwrap_or_default();
    for (entry, problem) in problems {
        let folder = target.join("problems").join(&problem.slug);
        let is_taken = folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        if is_taken && !Entry::read(folder.clone()).problem().is_ok_and(|earlier| earlier.published) {
            let reason = "holds something other than a published problem; publish to another folder";
            return Err(Error::InTheWay { path: folder, reason });
        }
        let first_file = files.len();
        files.extend(programs(grader, problem)?.into_iter().map(|(name, text)| (folder.join(name), text.into())));
        for image in problem.public_texts().flat_map(|text| markdown::local_images(text)) {
            files.extend(std::fs::read(entry.folder.join(&image)).ok().map(|bytes| (folder.join(&image), bytes)));
        }
        if problem.kind.checker().is_some() {
            warnings.push(format!("{} needs its checker to judge the examples, so students can read it", problem.slug));
        }
        let mut text = manifest(grader, problem, tests)?;
        if tests == Tests::Practice {
            let used = text.len() + files[first_file..].iter().map(|(_, bytes)| bytes.len()).sum::<usize>();
            match practice_tests(grader, problem, MAX_PROBLEM_BYTES.saturating_sub(used), &mut warnings)? {
                Some(bytes) => files.push((folder.join(PRACTICE_FILE), bytes)),
                None => text = manifest(grader, problem, Tests::Examples)?,
            }
        }
        files.push((folder.join(MANIFEST), text.into()));
    }
    for (_, problem) in problems {
        let entries = target.join("problems").join(&problem.slug).read_dir().into_iter().flatten().flatten();
        let is_ours = |path: &PathBuf| {
            path.file_stem().is_some_and(|stem| stem == "checker" || stem == "starter") || path.ends_with(PRACTICE_FILE)
        };
        for stale in entries.map(|entry| entry.path()).filter(is_ours) {
            // Only a folder of that name can stay, and it does no harm.
            let _ = std::fs::remove_file(stale);
        }
        // A test that has since been hidden must not stay. A first copy has no such folder.
        let _ = std::fs::remove_dir_all(target.join("problems").join(&problem.slug).join("project"));
    }
    // Students need the same languages and time factors.
    let languages = root.and_then(|root| std::fs::read(root.join(LANGUAGES_FILE)).ok());
    files.extend(languages.map(|bytes| (target.join(LANGUAGES_FILE), bytes)));
    files.iter().try_for_each(|(path, contents)| write::replace(path, contents))?;
    publish_tracks(tracks, target)?;
    write::create(&target.join("submissions/.gitkeep"), b"")?;
    write::create(&target.join(".gitignore"), b"/.gauntlet/\n")?;
    Ok(warnings)
}

/// The code that students need, by its path in their copy of the problem.
fn programs(grader: &Grader, problem: &Problem) -> Result<Vec<(String, String)>, Error> {
    let own_name = |source: &Source| source.path.trim_start_matches(&problem.files.shown("")).to_owned();
    let as_it_is = |source: &Source| (own_name(source), source.text.clone());
    let mut files = Vec::new();
    if let Some(project) = problem.project() {
        files.extend(project.open.values().map(as_it_is));
        files.push((TEST_LIST.into(), grader.workbench().open_test_list(problem)?));
        return Ok(files);
    }
    for (stem, source) in [("checker", problem.kind.checker()), ("starter", problem.starter.as_ref())] {
        let named = |source: &Source| format!("{stem}.{}", source.path.rsplit('.').next().unwrap_or_default());
        files.extend(source.map(|source| (named(source), source.text.clone())));
    }
    if let Kind::Streams(task) = &problem.kind {
        let included = task.additions.includes.iter().flat_map(|include| &include.files).map(|(_, source)| source);
        files.extend(task.checker_files.iter().chain(included).map(as_it_is));
    }
    Ok(files)
}

/// The tracks, with only the problems that the students' workspace now has.
fn publish_tracks(mut tracks: Tracks, target: &Path) -> Result<(), Error> {
    for track in &mut tracks.tracks {
        track.problems.retain(|slug| target.join("problems").join(slug).join(MANIFEST).is_file());
    }
    tracks.tracks.retain(|track| !track.problems.is_empty());
    if !tracks.tracks.is_empty() {
        write::replace(&target.join(TRACKS_FILE), toml::to_string(&tracks).unwrap_or_default().as_bytes())?;
    }
    Ok(())
}

fn practice_tests(
    grader: &Grader,
    problem: &Problem,
    room: usize,
    warnings: &mut Vec<String>,
) -> Result<Option<Vec<u8>>, Error> {
    let slug = &problem.slug;
    let mut without =
        |reason: &str| warnings.push(format!("{slug} has the examples only, and no practice score, because {reason}"));
    if let Some(reason) = problem.published.then(|| "this is a students' copy already".into()).or(unsearchable(problem))
    {
        without(&reason);
        return Ok(None);
    }
    let Some(file) = grader.workbench().make_practice(problem, room)? else {
        without("every input that can be made is a hidden test, or is too large");
        return Ok(None);
    };
    if !file.reaches_full_size {
        warnings
            .push(format!("{slug} has no practice test of full size, since none fits in 1 MiB; slow code may pass it"));
    }
    for (_, group) in problem.groups.iter().enumerate().filter(|(index, _)| !file.groups.contains(index)) {
        warnings.push(format!(
            "{slug}'s practice score leaves out the group `{}`; a [[generate]] block would give it tests",
            group.name
        ));
    }
    Ok(Some(file.bytes))
}

fn manifest(grader: &Grader, problem: &Problem, tests: Tests) -> Result<String, Error> {
    let mut original = toml_text::parse(problem.files.text(MANIFEST).unwrap_or_default(), problem)?;
    let mut public = DocumentMut::new();
    public.insert("published", toml_edit::value(true));
    public.extend(PUBLIC_KEYS.into_iter().filter_map(|key| Some((key, original.remove(key)?))));
    if tests == Tests::Practice {
        public.insert("practice", toml_edit::value(true));
        public.extend(["counterexamples", "groups"].into_iter().filter_map(|key| Some((key, original.remove(key)?))));
    }
    if let Some(compare) = public.get_mut("compare").and_then(|compare| compare.as_table_like_mut()) {
        // The copy is always called checker, which needs no key.
        compare.remove("checker");
    }
    DropComments.visit_document_mut(&mut public);
    let mut text = public.to_string();
    if problem.project().is_some() {
        return Ok(text);
    }
    let suite = grader.workbench().suite(problem, true, &crate::sandbox::Cancel::default())?;
    for (index, case) in suite.cases.iter().enumerate() {
        text += &format!("\n[[examples]]\nname = {}\n", toml_text::string(&case.label.name));
        if tests == Tests::Practice && case.label.group > 0 {
            text += &format!("group = {}\n", toml_text::string(&problem.groups[case.label.group].name));
        }
        text.extend(toml_text::test(&case.input, &case.expected, problem));
        if let Kind::Streams(task) = &problem.kind
            && task.tests[index].input.flags != task.flags
        {
            text += &format!("flags = {}\n", toml_text::string(&task.tests[index].input.flags));
        }
        if let Kind::Streams(task) = &problem.kind
            && let Some(shown) = task.shown_output(&task.tests[index].input)
        {
            text += &format!("shown_output = {}\n", toml_text::string(shown));
        }
        text.extend(case.label.explanation.iter().map(|why| format!("explanation = {}\n", toml_text::string(why))));
    }
    Ok(text)
}

/// An instructor's comments are notes to self, and may give the solution away.
struct DropComments;

impl VisitMut for DropComments {
    fn visit_table_mut(&mut self, table: &mut Table) {
        table.decor_mut().clear();
        table.iter_mut().for_each(|(mut key, _)| key.fmt());
        table.fmt();
        visit_mut::visit_table_mut(self, table);
    }

    fn visit_inline_table_mut(&mut self, table: &mut InlineTable) {
        table.fmt();
        table.set_trailing("");
        visit_mut::visit_inline_table_mut(self, table);
    }

    fn visit_array_mut(&mut self, array: &mut Array) {
        array.fmt();
        visit_mut::visit_array_mut(self, array);
    }
}
