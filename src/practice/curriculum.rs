//! The workspace's problems in their tracks, and how far a student has come in each.

use serde::Serialize;

use super::progress::{Progress, Standing, State};
use crate::model::names;
use crate::problem::{DIFFICULTIES, ProblemError};
use crate::render::problem_page::{Card, Scoring};
use crate::workspace::{TRACKS_FILE, Tracks, Workspace};

pub struct Curriculum {
    /// By slug.
    pub steps: Vec<Step>,
    /// Each problem is in one at least. The last has no title if it holds those that no track lists.
    pub topics: Vec<Topic>,
    pub broken: Vec<(String, ProblemError)>,
    /// What is wrong with the file of tracks.
    pub warning: Option<String>,
}

#[derive(Serialize)]
pub struct Step {
    #[serde(flatten)]
    pub card: Card,
    #[serde(flatten)]
    pub standing: Standing,
    #[serde(skip)]
    is_draft: bool,
}

impl Step {
    /// As far as this workspace can tell.
    pub fn is_done(&self) -> bool {
        self.standing.solved || self.card.scoring == Scoring::None && self.standing.state == State::ExamplesPass
    }

    pub fn is_to_do(&self) -> bool {
        !self.is_done() && !self.is_draft
    }

    fn has_tag(&self, wanted: &str) -> bool {
        self.card.tags.iter().any(|tag| names::fold(tag) == names::fold(wanted))
    }
}

#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Topic {
    pub title: Option<String>,
    /// Slugs, from easy to hard.
    pub problems: Vec<String>,
    pub done: usize,
}

impl Topic {
    pub fn has(&self, slug: &str) -> bool {
        self.problems.iter().any(|own| own == slug)
    }
}

/// Which problems a student asks for. An empty list asks for any.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
pub struct Wanted {
    /// Any of these tracks or tags.
    pub topics: Vec<String>,
    /// All of these.
    pub tags: Vec<String>,
    /// Any of these.
    pub difficulties: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no track or tag `{name}`; {suggestion}")]
pub struct UnknownTopic {
    name: String,
    suggestion: String,
}

impl Curriculum {
    pub fn load(workspace: &Workspace, progress: &Progress) -> Self {
        let (mut steps, mut broken) = (Vec::new(), Vec::new());
        for entry in workspace.catalog().entries() {
            match entry.outline() {
                Ok(problem) => steps.push(Step {
                    card: Card::of(&problem),
                    standing: progress.standing(&problem.slug, problem.points),
                    is_draft: entry.draft,
                }),
                Err(error) => broken.push((entry.slug().to_owned(), error)),
            }
        }
        let (tracks, warning) = match Tracks::read(workspace.root()) {
            Ok(tracks) => {
                let typo = typo(&tracks, workspace);
                (tracks, typo)
            }
            Err(error) => (Tracks::default(), Some(error)),
        };
        Self { topics: topics(&tracks, &steps), steps, broken, warning }
    }

    pub fn step(&self, slug: &str) -> Option<&Step> {
        self.steps.iter().find(|step| step.card.slug == slug)
    }

    pub fn steps_of<'a>(&'a self, topic: &'a Topic) -> impl Iterator<Item = &'a Step> {
        topic.problems.iter().filter_map(|slug| self.step(slug))
    }

    pub fn topic_of(&self, slug: &str) -> Option<&Topic> {
        self.topics.iter().find(|topic| topic.has(slug))
    }

    /// Leaves only the problems that are wanted. The topics still tell of all of theirs.
    pub fn narrow(&mut self, wanted: &Wanted) -> Result<(), UnknownTopic> {
        let in_topics: Vec<_> = wanted.topics.iter().map(|name| self.slugs_about(name)).collect::<Result<_, _>>()?;
        self.steps.retain(|step| {
            let is_as_hard = |wanted: &String| step.card.difficulty.iter().any(|own| own.eq_ignore_ascii_case(wanted));
            (in_topics.is_empty() || in_topics.iter().any(|slugs| slugs.contains(&step.card.slug)))
                && wanted.tags.iter().all(|tag| step.has_tag(tag))
                && (wanted.difficulties.is_empty() || wanted.difficulties.iter().any(is_as_hard))
        });
        Ok(())
    }

    /// The track with this title, or else the tag, or else the tracks whose titles hold the name.
    fn slugs_about(&self, name: &str) -> Result<Vec<String>, UnknownTopic> {
        let folded = names::fold(name);
        let in_tracks = |is_meant: &dyn Fn(String) -> bool| {
            let meant = self.topics.iter().filter(|topic| topic.title.iter().any(|title| is_meant(names::fold(title))));
            meant.flat_map(|topic| topic.problems.clone()).collect::<Vec<_>>()
        };
        let tagged = self.steps.iter().filter(|step| step.has_tag(name)).map(|step| step.card.slug.clone());
        let readings =
            [in_tracks(&|title| title == folded), tagged.collect(), in_tracks(&|title| title.contains(&folded))];
        readings.into_iter().find(|slugs| !slugs.is_empty()).ok_or_else(|| {
            let titles = self.topics.iter().filter_map(|topic| topic.title.as_deref());
            let suggestion = match names::nearest(name, titles.chain(self.tags())) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "`gauntlet list` shows them".into(),
            };
            UnknownTopic { name: name.into(), suggestion }
        })
    }

    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().flat_map(|step| &step.card.tags).map(String::as_str)
    }
}

/// 0 for easy. A problem that does not say counts as medium.
pub fn hardness(card: &Card) -> usize {
    let is_own = |level: &&str| card.difficulty.iter().any(|own| own.eq_ignore_ascii_case(level));
    DIFFICULTIES.iter().position(is_own).unwrap_or(1)
}

/// A track may name a problem that is not here: it was deleted, or is not published yet.
fn topics(tracks: &Tracks, steps: &[Step]) -> Vec<Topic> {
    let topic = |title, steps: Vec<&Step>| Topic {
        title,
        problems: steps.iter().map(|step| step.card.slug.clone()).collect(),
        done: steps.iter().filter(|step| step.is_done()).count(),
    };
    let listed = tracks.tracks.iter().map(|track| {
        let own = track.problems.iter().filter_map(|slug| steps.iter().find(|step| step.card.slug == *slug));
        topic(Some(track.title.clone()), own.collect())
    });
    let mut rest: Vec<_> = steps.iter().filter(|step| !tracks.lists(&step.card.slug)).collect();
    rest.sort_by_key(|step| hardness(&step.card));
    listed.chain([topic(None, rest)]).filter(|topic| !topic.problems.is_empty()).collect()
}

/// A name that is no problem's, and is much like that of a problem in no track.
fn typo(tracks: &Tracks, workspace: &Workspace) -> Option<String> {
    let slugs = || workspace.catalog().entries().iter().map(|entry| entry.slug());
    let listed = tracks.tracks.iter().flat_map(|track| &track.problems);
    listed.filter(|name| slugs().all(|slug| slug != *name)).find_map(|name| {
        let meant = names::nearest(name, slugs().filter(|slug| !tracks.lists(slug)))?;
        Some(format!("{TRACKS_FILE} lists `{name}`, which is not here; did you mean `{meant}`?"))
    })
}
