//! The manual's pages, read as Markdown.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd, TextMergeStream};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Block {
    /// What follows the opening fence, such as `sh no-run`.
    pub mark: String,
    pub text: String,
}

pub struct Page {
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// Those of images too.
    pub links: Vec<String>,
    pub anchors: Vec<String>,
}

impl Page {
    pub fn all() -> Vec<Self> {
        let files = walkdir::WalkDir::new(repository().join("docs")).sort_by_file_name();
        let paths = files.into_iter().map(|entry| entry.unwrap().into_path());
        let pages = paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
        pages.chain([repository().join("README.md")]).map(Self::read).collect()
    }

    pub fn read(path: PathBuf) -> Self {
        let source = fs::read_to_string(&path).unwrap();
        let mut page = Self { path, blocks: Vec::new(), links: Vec::new(), anchors: Vec::new() };
        let (mut mark, mut text) = (String::new(), String::new());
        for event in TextMergeStream::new(Parser::new_ext(&source, Options::ENABLE_TABLES)) {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    mark = info.to_string();
                    text.clear();
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Text(more) | Event::Code(more) => text.push_str(&more),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push(Block { mark: std::mem::take(&mut mark), text: text.clone() });
                }
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                _ => {}
            }
        }
        page
    }

    pub fn name(&self) -> String {
        self.path.strip_prefix(repository()).unwrap().display().to_string()
    }
}

/// As GitHub makes one of a heading.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || " -_".contains(*letter);
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}
