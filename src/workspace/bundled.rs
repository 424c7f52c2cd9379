//! The problems and sample submissions that `init` writes.

use std::path::Path;

use include_dir::{Dir, DirEntry, File, include_dir};

use super::tracks::{self, TRACKS_FILE, Tracks};
use crate::disk::text::saved_like;
use crate::disk::write::{self, WriteError};
use crate::problem::{Catalog, SCHEMA_FILE, schema};

/// Named one by one, so that what users add to a checkout never becomes part of the grader's build.
#[rustfmt::skip]
static PROBLEMS: &[(&str, Dir)] = &[
    ("bakery-shelf", include_dir!("$CARGO_MANIFEST_DIR/problems/bakery-shelf")),
    ("balloon-post", include_dir!("$CARGO_MANIFEST_DIR/problems/balloon-post")),
    ("barn-raising", include_dir!("$CARGO_MANIFEST_DIR/problems/barn-raising")),
    ("beacon-gaps", include_dir!("$CARGO_MANIFEST_DIR/problems/beacon-gaps")),
    ("bead-strings", include_dir!("$CARGO_MANIFEST_DIR/problems/bead-strings")),
    ("beat-the-game", include_dir!("$CARGO_MANIFEST_DIR/problems/beat-the-game")),
    ("busking-days", include_dir!("$CARGO_MANIFEST_DIR/problems/busking-days")),
    ("canal-queue", include_dir!("$CARGO_MANIFEST_DIR/problems/canal-queue")),
    ("candle-moulds", include_dir!("$CARGO_MANIFEST_DIR/problems/candle-moulds")),
    ("caravan-water", include_dir!("$CARGO_MANIFEST_DIR/problems/caravan-water")),
    ("carousel-horse", include_dir!("$CARGO_MANIFEST_DIR/problems/carousel-horse")),
    ("cellar-damp", include_dir!("$CARGO_MANIFEST_DIR/problems/cellar-damp")),
    ("coat-rail", include_dir!("$CARGO_MANIFEST_DIR/problems/coat-rail")),
    ("conga-line", include_dir!("$CARGO_MANIFEST_DIR/problems/conga-line")),
    ("dew-drops", include_dir!("$CARGO_MANIFEST_DIR/problems/dew-drops")),
    ("drum-patterns", include_dir!("$CARGO_MANIFEST_DIR/problems/drum-patterns")),
    ("dry-holiday", include_dir!("$CARGO_MANIFEST_DIR/problems/dry-holiday")),
    ("dungeon-game", include_dir!("$CARGO_MANIFEST_DIR/problems/dungeon-game")),
    ("dungeon-health", include_dir!("$CARGO_MANIFEST_DIR/problems/dungeon-health")),
    ("dye-vat", include_dir!("$CARGO_MANIFEST_DIR/problems/dye-vat")),
    ("facing-posts", include_dir!("$CARGO_MANIFEST_DIR/problems/facing-posts")),
    ("film-festival", include_dir!("$CARGO_MANIFEST_DIR/problems/film-festival")),
    ("flood-season", include_dir!("$CARGO_MANIFEST_DIR/problems/flood-season")),
    ("garden-fountain", include_dir!("$CARGO_MANIFEST_DIR/problems/garden-fountain")),
    ("goods-train", include_dir!("$CARGO_MANIFEST_DIR/problems/goods-train")),
    ("guest-lists", include_dir!("$CARGO_MANIFEST_DIR/problems/guest-lists")),
    ("hall-rugs", include_dir!("$CARGO_MANIFEST_DIR/problems/hall-rugs")),
    ("hanging-mobile", include_dir!("$CARGO_MANIFEST_DIR/problems/hanging-mobile")),
    ("ice-cream-van", include_dir!("$CARGO_MANIFEST_DIR/problems/ice-cream-van")),
    ("jukebox-repeat", include_dir!("$CARGO_MANIFEST_DIR/problems/jukebox-repeat")),
    ("jumble-sale", include_dir!("$CARGO_MANIFEST_DIR/problems/jumble-sale")),
    ("kitchen-timer", include_dir!("$CARGO_MANIFEST_DIR/problems/kitchen-timer")),
    ("kite-line", include_dir!("$CARGO_MANIFEST_DIR/problems/kite-line")),
    ("launderette", include_dir!("$CARGO_MANIFEST_DIR/problems/launderette")),
    ("letter-ribbon", include_dir!("$CARGO_MANIFEST_DIR/problems/letter-ribbon")),
    ("level-barge", include_dir!("$CARGO_MANIFEST_DIR/problems/level-barge")),
    ("lift-log", include_dir!("$CARGO_MANIFEST_DIR/problems/lift-log")),
    ("market-stall", include_dir!("$CARGO_MANIFEST_DIR/problems/market-stall")),
    ("mirror-bunting", include_dir!("$CARGO_MANIFEST_DIR/problems/mirror-bunting")),
    ("mown-verge", include_dir!("$CARGO_MANIFEST_DIR/problems/mown-verge")),
    ("nesting-trays", include_dir!("$CARGO_MANIFEST_DIR/problems/nesting-trays")),
    ("night-watch", include_dir!("$CARGO_MANIFEST_DIR/problems/night-watch")),
    ("offcut-pairs", include_dir!("$CARGO_MANIFEST_DIR/problems/offcut-pairs")),
    ("packing-list", include_dir!("$CARGO_MANIFEST_DIR/problems/packing-list")),
    ("pen-friends", include_dir!("$CARGO_MANIFEST_DIR/problems/pen-friends")),
    ("radio-dial", include_dir!("$CARGO_MANIFEST_DIR/problems/radio-dial")),
    ("seed-sieve", include_dir!("$CARGO_MANIFEST_DIR/problems/seed-sieve")),
    ("shelf-labels", include_dir!("$CARGO_MANIFEST_DIR/problems/shelf-labels")),
    ("sign-writer", include_dir!("$CARGO_MANIFEST_DIR/problems/sign-writer")),
    ("signpost-trail", include_dir!("$CARGO_MANIFEST_DIR/problems/signpost-trail")),
    ("skate-hire", include_dir!("$CARGO_MANIFEST_DIR/problems/skate-hire")),
    ("skyline-mural", include_dir!("$CARGO_MANIFEST_DIR/problems/skyline-mural")),
    ("snow-plough", include_dir!("$CARGO_MANIFEST_DIR/problems/snow-plough")),
    ("soup-kitchen", include_dir!("$CARGO_MANIFEST_DIR/problems/soup-kitchen")),
    ("spice-rack", include_dir!("$CARGO_MANIFEST_DIR/problems/spice-rack")),
    ("stamp-drawer", include_dir!("$CARGO_MANIFEST_DIR/problems/stamp-drawer")),
    ("sushi-belt", include_dir!("$CARGO_MANIFEST_DIR/problems/sushi-belt")),
    ("tool-shed", include_dir!("$CARGO_MANIFEST_DIR/problems/tool-shed")),
    ("tram-board", include_dir!("$CARGO_MANIFEST_DIR/problems/tram-board")),
    ("treetop-walk", include_dir!("$CARGO_MANIFEST_DIR/problems/treetop-walk")),
    ("wool-exchange", include_dir!("$CARGO_MANIFEST_DIR/problems/wool-exchange")),
    ("word-tiles", include_dir!("$CARGO_MANIFEST_DIR/problems/word-tiles")),
];

#[rustfmt::skip]
static SAMPLES: &[(&str, Dir)] = &[
    ("sample-learner", include_dir!("$CARGO_MANIFEST_DIR/submissions/sample-learner")),
    ("sample-rusher", include_dir!("$CARGO_MANIFEST_DIR/submissions/sample-rusher")),
    ("sample-solver", include_dir!("$CARGO_MANIFEST_DIR/submissions/sample-solver")),
];

const TRACKS: &str = include_str!("../../problems/tracks.toml");

#[derive(Debug, Default, serde::Serialize)]
pub struct Written {
    pub created: usize,
    /// Files that were already there, and were left alone.
    pub kept: usize,
    /// The folder held no problem before.
    pub is_new: bool,
    pub added: Vec<String>,
    /// Problems that were there in another version, edited or older.
    pub differing: Vec<String>,
}

/// A problem is written whole or not at all, so that two versions of it are never mixed.
pub fn init(root: &Path) -> Result<Written, WriteError> {
    let is_new = Catalog::read(&root.join("problems")).map_or(true, |catalog| catalog.entries().is_empty());
    let mut written = Written { is_new, ..Written::default() };
    // Samples would join a class that is being graded.
    for (author, bundle) in SAMPLES.iter().filter(|_| is_new) {
        written.folder(&root.join("submissions").join(author), &files(bundle))?;
    }
    for (slug, bundle) in PROBLEMS {
        let (folder, files) = (root.join("problems").join(slug), files(bundle));
        let is_alike = |file: &&File| std::fs::read(folder.join(file.path())).is_ok_and(|own| own == file.contents());
        if written.folder(&folder, &files)? {
            written.added.push((*slug).into());
        } else if !files.iter().all(is_alike) {
            written.differing.push((*slug).into());
        }
    }
    written.file(&root.join(TRACKS_FILE), TRACKS)?;
    let (own, bundled) = (tracks::read_text(root).ok(), Tracks::parse(TRACKS).unwrap_or_default());
    if let Some(text) = own.and_then(|own| tracks::with_arrivals(&own, &bundled, &written.added)) {
        let earlier = std::fs::read(root.join(TRACKS_FILE)).unwrap_or_default();
        write::replace(&root.join(TRACKS_FILE), &saved_like(&earlier, &text))?;
    }
    written.file(&root.join("problems").join(SCHEMA_FILE), &schema())?;
    written.file(&root.join(".gitignore"), "/.gauntlet/\n")?;
    Ok(written)
}

impl Written {
    fn file(&mut self, path: &Path, text: &str) -> Result<(), WriteError> {
        let is_created = write::create(path, text.as_bytes())?;
        self.count(is_created, 1);
        Ok(())
    }

    fn folder(&mut self, path: &Path, files: &[&File]) -> Result<bool, WriteError> {
        let is_created = write::create_folder(path, files.iter().map(|file| (file.path(), file.contents())))?;
        self.count(is_created, files.len());
        Ok(is_created)
    }

    fn count(&mut self, is_created: bool, files: usize) {
        if is_created { self.created += files } else { self.kept += files }
    }
}

fn files<'a>(folder: &'a Dir<'a>) -> Vec<&'a File<'a>> {
    let within = |entry: &'a DirEntry<'a>| match entry {
        DirEntry::Dir(inner) => files(inner),
        DirEntry::File(file) => vec![file],
    };
    folder.entries().iter().flat_map(within).collect()
}
