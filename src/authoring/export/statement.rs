//! What people read: the statement, the editorial and the starter.

use std::collections::BTreeSet;
use std::path::Path;

use super::package::{Content, Package, plain_name};
use crate::model::names::file_name;
use crate::problem::Problem;
use crate::render::markdown;

const IMAGE_ENDINGS: [&str; 3] = ["png", "jpg", "jpeg"];

pub fn add(package: &mut Package, problem: &Problem, folder: &Path) {
    let mut statement = format!("{}\n", problem.statement.trim_end());
    let examples = problem.kind.labels().into_iter().filter(|label| !label.hidden);
    for (number, example) in (1..).zip(examples) {
        if let Some(explanation) = &example.explanation {
            statement += &format!("\n## Explanation of sample {number}\n\n{}\n", explanation.trim_end());
        }
    }
    add_page(package, "statement", "problem.en.md", statement, folder);
    if let Some(editorial) = &problem.editorial {
        add_page(package, "solution", "solution.en.md", editorial.clone(), folder);
    }
    if let Some(starter) = &problem.starter {
        package.add_text(format!("attachments/{}", file_name(&starter.path)), &starter.text);
    }
}

fn add_page(package: &mut Package, place: &str, name: &str, mut text: String, folder: &Path) {
    for image in BTreeSet::from_iter(markdown::local_images(&text)) {
        let (stem, ending) = image.rsplit_once('.').unwrap_or((&image, ""));
        let ending = ending.to_ascii_lowercase();
        let Ok(bytes) = std::fs::read(folder.join(&image)) else {
            package.leave_out(format!("the image {image}: it cannot be read"));
            continue;
        };
        if !IMAGE_ENDINGS.contains(&ending.as_str()) {
            package.leave_out(format!("a PNG or JPEG of {image}, which problemtools needs; convert it"));
        }
        let copy = format!("{}.{ending}", plain_name(stem));
        text = text.replace(&image, &copy);
        package.add(format!("{place}/{copy}"), Content::Bytes(bytes));
    }
    package.add_text(format!("{place}/{name}"), &text);
}
