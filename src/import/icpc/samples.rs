//! The files that say how a sample is shown.

use crate::import::error::Error;
use crate::import::omissions::Omissions;
use crate::import::package::Package;

/// What the statement must show, since no test does.
pub struct ShownSample {
    /// Such as "input", each with its text.
    pub parts: Vec<(&'static str, String)>,
}

/// What students see in place of this test's answer.
pub fn shown_output(test: &str, package: &Package) -> Result<Option<String>, Error> {
    let own = |ending| package.optional_text(&format!("{test}.{ending}"));
    if let Some(dialogue) = own("interaction")? {
        return Ok(Some(dialogue));
    }
    let shown = if has_other_input(test, package)? { own("out")? } else { own("ans.statement")?.or(own("out")?) };
    Ok(shown)
}

fn has_other_input(test: &str, package: &Package) -> Result<bool, Error> {
    let Some(shown) = package.optional_text(&format!("{test}.in.statement"))? else { return Ok(false) };
    Ok(package.optional_text(&format!("{test}.in"))? != Some(shown))
}

pub fn without_tests(folder: &str, package: &Package, left_out: &mut Omissions) -> Result<Vec<ShownSample>, Error> {
    let mut samples = Vec::new();
    for path in package.under(folder) {
        if path.strip_suffix(".interaction").is_some_and(|test| !package.has(&format!("{test}.in"))) {
            samples.push(ShownSample { parts: vec![("interaction", package.text(path)?)] });
        } else if let Some(test) = path.strip_suffix(".in.statement")
            && has_other_input(test, package)?
        {
            let mut parts = vec![("input", package.text(path)?)];
            let mut outputs = ["ans.statement", "out", "ans"].iter().map(|ending| format!("{test}.{ending}"));
            if let Some(output) = outputs.find(|output| package.has(output)) {
                parts.push(("output", package.text(&output)?));
            }
            samples.push(ShownSample { parts });
            if package.has(&format!("{test}.in")) {
                left_out.add(path, "it is in the statement, but students see the sample's own .in too");
            }
        }
    }
    Ok(samples)
}
