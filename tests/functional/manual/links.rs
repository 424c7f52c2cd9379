//! Links between pages, and pages that the source names.

use std::fs;

use super::page::{Page, repository};

fn leads_somewhere(page: &Page, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    target.exists() && (anchor.is_empty() || Page::read(target).anchors.iter().any(|known| known == anchor))
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in Page::all() {
        let local = page.links.iter().filter(|link| !link.starts_with("https://"));
        let dead = local.filter(|link| !leads_somewhere(&page, link));
        broken.extend(dead.map(|link| format!("{}: {link}", page.name())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = Page::read(repository().join("README.md"));
    let mut unlisted: Vec<String> = Page::all().iter().map(Page::name).collect();
    unlisted.retain(|name| name != "README.md" && !readme.links.contains(name));
    assert!(unlisted.is_empty(), "{unlisted:?}");
}

#[test]
fn every_page_that_the_source_names_exists() {
    let walk = |folder| walkdir::WalkDir::new(repository().join(folder)).into_iter();
    let entries =
        ["src", "benches"].map(|folder| walk(folder).filter_entry(|entry| entry.file_name() != "node_modules"));
    let mut named = Vec::new();
    for path in entries.into_iter().flatten().map(|entry| entry.unwrap().into_path()) {
        // Folders and binary files name no page.
        let Ok(source) = fs::read_to_string(&path) else { continue };
        let words = source.split(|letter: char| !letter.is_alphanumeric() && !"/.-_".contains(letter));
        let pages = words.map(|word| word.trim_end_matches('.'));
        let pages = pages.filter(|word| word.starts_with("docs/") && word.ends_with(".md"));
        named.extend(pages.map(|page| (path.clone(), page.to_owned())));
    }
    assert!(!named.is_empty(), "the search found no page at all");
    named.retain(|(_, page)| !repository().join(page).exists());
    assert!(named.is_empty(), "{named:#?}");
}
