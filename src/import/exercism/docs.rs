//! An exercise's `.docs`: its statement and its hints.

use crate::import::error::Error;
use crate::import::markdown;
use crate::import::omissions::Omissions;
use crate::import::package::Package;
use crate::import::staging::NewFile;

const INSTRUCTIONS: &str = ".docs/instructions.md";
const PARTS: [&str; 4] =
    [".docs/introduction.md", ".docs/introduction.append.md", INSTRUCTIONS, ".docs/instructions.append.md"];

pub struct Statement {
    pub markdown: String,
    pub images: Vec<NewFile>,
}

pub fn statement(package: &Package, blurb: Option<&str>, left_out: &mut Omissions) -> Result<Statement, Error> {
    let mut parts = Vec::new();
    for path in PARTS {
        let Some(text) = package.optional_text(path)? else { continue };
        let heading = if path == INSTRUCTIONS && !parts.is_empty() { "## Instructions\n\n" } else { "" };
        parts.push(heading.to_owned() + &markdown::tidy(&body(&text)));
    }
    let mut markdown = parts.join("\n");
    if markdown.trim().is_empty() {
        left_out.add(INSTRUCTIONS, "there is no text for a statement; write `statement` in problem.toml");
        markdown = format!("{}\n", blurb.filter(|blurb| !blurb.trim().is_empty()).unwrap_or("Make the tests pass."));
    }
    Ok(Statement { images: markdown::images(&markdown, INSTRUCTIONS, package, left_out), markdown })
}

/// One for each section.
pub fn hints(package: &Package) -> Result<Vec<String>, Error> {
    let text = format!("\n{}", body(&package.optional_text(".docs/hints.md")?.unwrap_or_default()));
    let (links, lines): (Vec<_>, Vec<_>) = text.lines().partition(|line| line.starts_with('[') && line.contains("]: "));
    let hint = |(index, section): (usize, &str)| {
        let (heading, advice) = if index == 0 { ("", section) } else { section.split_once('\n')? };
        let heading =
            if ["", "General"].contains(&heading.trim()) { String::new() } else { format!("**{}**", heading.trim()) };
        let is_used = |link: &&str| link.split_inclusive(']').next().is_some_and(|label| advice.contains(label));
        let links: Vec<_> = links.iter().copied().filter(is_used).collect();
        let hint = [heading.as_str(), advice.trim(), &links.join("\n")].join("\n\n");
        (!advice.trim().is_empty()).then(|| hint.trim().to_owned())
    };
    Ok(lines.join("\n").split("\n## ").enumerate().filter_map(hint).collect())
}

/// Without the heading that names the file, and with the site's own notes as quotations.
fn body(text: &str) -> String {
    let text = text.trim_start();
    let text = text.strip_prefix("# ").map_or(text, |rest| rest.split_once('\n').map_or("", |(_, body)| body));
    let (mut done, mut open_fence) = (String::new(), None);
    for line in text.lines() {
        let note =
            line.split_once("exercism/").filter(|(fence, _)| fence.starts_with("~~~") || fence.starts_with("```"));
        match (open_fence, note) {
            (None, Some((fence, _))) => open_fence = Some(fence.trim()),
            (None, None) => done += line,
            (Some(fence), _) if line.trim() == fence => open_fence = None,
            (Some(_), _) => done += format!("> {line}").trim_end(),
        }
        done.push('\n');
    }
    markdown::convert(&done)
}
