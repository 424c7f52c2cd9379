//! Which problem a file answers. A tie or no match is reported, never guessed.

use std::path::Path;

use crate::model::interface::{Clues, Identity};
use crate::model::names::{fold, quoted};

/// The index of the problem. Each kind of evidence is asked in turn, and a later one may break an earlier one's tie.
pub fn match_problem(clues: &Clues, path: &str, problems: &[&Identity]) -> Result<usize, String> {
    let path = Path::new(path);
    let is_named = |name: Option<&std::ffi::OsStr>, problem: &Identity| {
        name.is_some_and(|name| fold(&name.to_string_lossy()) == fold(&problem.slug))
    };
    let evidence: [&dyn Fn(&Identity) -> bool; 4] = [
        &|problem| clues.traits.contains(&problem.trait_name),
        &|problem| defines(clues, problem),
        &|problem| is_named(path.file_stem(), problem),
        &|problem| path.ancestors().skip(1).any(|folder| is_named(folder.file_name(), problem)),
    ];
    let mut tied: Option<Vec<usize>> = None;
    for supports in evidence {
        let pool = tied.clone().unwrap_or_else(|| (0..problems.len()).collect());
        match pool.into_iter().filter(|index| supports(problems[*index])).collect::<Vec<_>>() {
            supported if supported.len() == 1 => return Ok(supported[0]),
            supported if supported.is_empty() => {}
            supported => tied = Some(supported),
        }
    }
    Err(match tied {
        Some(tied) => {
            let slugs: Vec<_> = tied.into_iter().map(|index| &problems[index].slug).collect();
            format!("it fits several problems ({}); name the file after one, or pass --problem", quoted(&slugs))
        }
        None => {
            "it has no problem's trait, function or name; name the file after its problem, or pass --problem".into()
        }
    })
}

/// Every problem for which the file holds an answer: by its trait, or by a function that only this problem has.
pub fn answered_problems(clues: &Clues, problems: &[&Identity]) -> Vec<usize> {
    let name = |problem: &Identity| problem.definition.as_deref().map(fold);
    let is_unique = |problem: &Identity| problems.iter().filter(|other| name(other) == name(problem)).count() == 1;
    let answers = |problem| defines(clues, problem) && is_unique(problem) || clues.traits.contains(&problem.trait_name);
    (0..problems.len()).filter(|index| answers(problems[*index])).collect()
}

fn defines(clues: &Clues, problem: &Identity) -> bool {
    problem.definition.as_ref().is_some_and(|name| clues.definitions.iter().any(|defined| fold(defined) == fold(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matched(traits: &[&str], definitions: &[&str], path: &str) -> Result<usize, String> {
        let identity = |slug: &str, trait_name: &str| Identity {
            slug: slug.into(),
            trait_name: trait_name.into(),
            definition: Some("solve".into()),
        };
        let owned = |names: &[&str]| names.iter().map(|name| (*name).to_owned()).collect();
        let clues = Clues { traits: owned(traits), definitions: owned(definitions) };
        match_problem(&clues, path, &[&identity("two-sum", "TwoSum"), &identity("max-gap", "MaxGap")])
    }

    #[test]
    fn the_trait_outranks_the_name() {
        assert_eq!(matched(&["MaxGap"], &["solve"], "a/two-sum.rs"), Ok(1));
    }

    #[test]
    fn a_name_breaks_a_tie_and_nothing_else_does() {
        assert_eq!(matched(&[], &["solve"], "a/Max_Gap.rs"), Ok(1));
        assert_eq!(matched(&[], &[], "a/TwoSum/src/lib.rs"), Ok(0));
        assert!(matched(&[], &["solve"], "a/x.rs").unwrap_err().contains("several problems"));
        assert!(matched(&[], &[], "a/x.rs").unwrap_err().contains("no problem's"));
    }
}
