//! Rewrites the Markdown of other sites as ours, which has neither HTML nor footnotes.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::html;
use super::omissions::Omissions;
use super::package::{Package, parent};
use super::staging::NewFile;
use crate::render::markdown;

pub fn convert(text: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_MATH | Options::ENABLE_FOOTNOTES;
    let (mut html, mut numbers) = (html::Converter::default(), BTreeMap::new());
    let mut number = |label: &str| {
        let next = numbers.len() + 1;
        *numbers.entry(label.to_lowercase()).or_insert(next)
    };
    let mut changes: Vec<(Range<usize>, String)> = Vec::new();
    for (event, place) in Parser::new_ext(text, options).into_offset_iter() {
        match event {
            Event::Start(Tag::HtmlBlock) => changes.push((place.clone(), html.piece(&text[place]) + "\n")),
            Event::InlineHtml(tag) => changes.push((place, html.piece(&tag))),
            Event::FootnoteReference(label) => changes.push((place, format!("\\[{}\\]", number(&label)))),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                let length = text[place.clone()].find("]:").map_or(0, |at| at + "]:".len());
                changes.push((place.start..place.start + length, format!("\n\\[{}\\]", number(&label))));
            }
            _ => {}
        }
    }
    let (mut done, mut copied) = (String::new(), 0);
    for (place, replacement) in changes {
        done.extend([text.get(copied..place.start).unwrap_or_default(), &replacement]);
        copied = place.end;
    }
    done + &text[copied..]
}

/// With no blank lines around it.
pub fn tidy(markdown: &str) -> String {
    format!("{}\n", markdown.trim_matches('\n').trim_end())
}

/// The images of a statement that came from the file `origin`.
pub fn images(text: &str, origin: &str, package: &Package, left_out: &mut Omissions) -> Vec<NewFile> {
    let address = |event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.trim_start_matches("./").to_owned()),
        _ => None,
    };
    let mut files = Vec::new();
    for address in markdown::parser(text).filter_map(address).collect::<BTreeSet<_>>() {
        let path = format!("{}/{address}", parent(origin));
        let path = path.trim_start_matches('/');
        if markdown::is_local_image(&address) && package.has(path) {
            files.push(NewFile::copy(address, path));
        } else {
            let kinds = "a PNG, JPEG, GIF, SVG or WebP";
            left_out.add(origin, format!("the image `{address:.100}` is not {kinds} beside the statement"));
        }
    }
    files
}
