//! `gauntlet new`, `verify` and `harden`

use std::io::Read;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::context::Context;
use super::exit::Exit;
use crate::authoring::{harden, scaffold, verify};
use crate::disk::text::{self, Legacy};
use crate::grading::WhoseCode;
use crate::model::names;
use crate::practice::statement;
use crate::problem::{Entry, MANIFEST};
use crate::render::style;
use crate::workspace::{self, Workspace};

#[derive(clap::Args)]
pub struct NewArguments {
    /// The problem's folder name, such as max-gap
    slug: String,
    /// A Rust function, such as 'fn max_gap(xs: Vec<i32>) -> i64', or an impl block for a design problem
    /// [default: none, for a problem that reads stdin and writes stdout]
    #[arg(long, value_name = "SIG")]
    signature: Option<String>,
    /// Make it of a practice site's pasted text and starter; - reads stdin
    #[arg(long, value_name = "FILE")]
    from_statement: Option<PathBuf>,
    /// Make one in which the program talks with a checker
    #[arg(long, conflicts_with_all = ["signature", "from_statement"])]
    interactive: bool,
    /// Make one that is graded by a crate's #[test]s: a sample, or a copy of the crate that students get
    #[arg(long, value_name = "FROM", num_args = 0..=1, conflicts_with_all = ["signature", "from_statement", "interactive"])]
    cargo: Option<Option<PathBuf>>,
    /// That crate solved, or only its lib.rs. Tests that only the solved crate has are hidden
    #[arg(long, value_name = "PATH", requires = "cargo")]
    solution: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct VerifyArguments {
    /// The problems to check [default: all]
    #[arg(value_name = "PROBLEM")]
    problems: Vec<String>,
    /// Name every test that catches a mistake
    #[arg(long, short)]
    verbose: bool,
}

#[derive(clap::Args)]
pub struct HardenArguments {
    /// The problem's name, or the start of it
    problem: String,
    /// Also search where the accepted submissions in this folder or file disagree with the reference
    #[arg(long, visible_alias = "against", value_name = "DIR")]
    from: Vec<PathBuf>,
    /// Add the new tests to problem.toml
    #[arg(long)]
    write: bool,
    /// Another seed searches other inputs
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn chosen<'a>(workspace: &'a Workspace, names: &[String]) -> anyhow::Result<Vec<&'a Entry>> {
    let catalog = workspace.catalog();
    anyhow::ensure!(!catalog.entries().is_empty(), "there are no problems yet. Make one with `gauntlet new`");
    if names.is_empty() {
        Ok(catalog.entries().iter().collect())
    } else {
        names.iter().map(|name| Ok(catalog.find(name)?)).collect()
    }
}

/// A folder far above may be called `problems` by chance, and is then not ours to write to.
fn home_of_new_problems(workspace: &Workspace) -> std::io::Result<PathBuf> {
    let (here, root) = (std::env::current_dir()?.canonicalize()?, workspace.root());
    let is_ours = !workspace.catalog().entries().is_empty() || here.starts_with(root.join("problems"));
    Ok(if is_ours { root.to_owned() } else { here })
}

pub fn root_for_new_problem(context: &Context) -> anyhow::Result<PathBuf> {
    match context.workspace() {
        Err(workspace::Error::NotFound(here)) => Ok(here),
        opened => Ok(home_of_new_problems(&opened?)?),
    }
}

pub fn new(context: &Context, arguments: &NewArguments) -> anyhow::Result<Exit> {
    let root = root_for_new_problem(context)?;
    let slug = &arguments.slug;
    let Beginning { files, notes, steps } = beginning(arguments)?;
    let folder = crate::disk::shown(&scaffold::place(&root, slug, files)?, &root);
    context.output(&json!({ "problem": slug, "path": folder, "notes": notes }), |style| {
        let notes: String = notes.iter().map(|note| style.wrap("- ", &style::line(note))).collect();
        let steps: String = (1..).zip(&steps).map(|(number, step)| format!("  {number}. {step}\n")).collect();
        format!("{notes}Wrote {folder}/. Next:\n{steps}")
    })?;
    Ok(Exit::Done)
}

/// A new problem, and what to tell its author.
struct Beginning {
    files: scaffold::NewFiles,
    notes: Vec<String>,
    steps: Vec<String>,
}

fn beginning(arguments: &NewArguments) -> anyhow::Result<Beginning> {
    let (slug, signature) = (&arguments.slug, arguments.signature.as_deref());
    let command = |name: &str, rest: &str| format!("gauntlet {name} {slug}{rest}");
    if let Some(path) = &arguments.from_statement {
        let reading = statement::read(&pasted_text(path)?, slug, signature).map_err(anyhow::Error::msg)?;
        let steps = vec![command("start", ""), command("test", " --stress")];
        return Ok(Beginning { files: vec![scaffold::file(MANIFEST, reading.manifest)], notes: reading.notes, steps });
    }
    if let Some(Some(folder)) = &arguments.cargo {
        let (files, notes) = scaffold::cargo::from_crate(slug, folder, arguments.solution.as_deref())?;
        let unsolved =
            "project/src/ and reference/src/ are the same. Leave the starter in one, and the solution in the other";
        let mut steps = Vec::from_iter(arguments.solution.is_none().then(|| unsolved.into()));
        steps.push(
            "Write the statement in problem.toml, and put tests that students must not see in hidden/tests/".into(),
        );
        steps.extend([command("verify", ""), command("harden", "")]);
        return Ok(Beginning { files, notes, steps });
    }
    anyhow::ensure!(arguments.solution.is_none(), "--solution needs the crate that it solves. Name that after --cargo");
    let (files, steps) = if arguments.cargo.is_some() {
        let steps = vec![
            command("verify", ", to see this sample work"),
            "Write the statement in problem.toml, and the starter and open tests in project/".into(),
            "Change hidden/, reference/ and mistakes/ to suit".into(),
            command("harden", ""),
        ];
        (scaffold::cargo::sample(slug), steps)
    } else if arguments.interactive {
        let steps = vec![
            command("verify", ", to see this guessing game work"),
            "Write the statement and tests in problem.toml, and the judge's side in checker.rs".into(),
            "Change reference.rs, starter.rs, generator.rs and mistakes/ to suit".into(),
        ];
        (scaffold::interactive_files(slug), steps)
    } else {
        let first = match signature {
            Some(_) => "Write the statement, constraints and examples in problem.toml",
            None => "Write the statement and examples in problem.toml, and make generator.rs print such inputs",
        };
        let steps =
            vec![first.into(), "Solve it in reference.rs".into(), command("harden", " --write"), command("verify", "")];
        (scaffold::files(slug, signature)?, steps)
    };
    Ok(Beginning { files, notes: Vec::new(), steps })
}

fn pasted_text(path: &Path) -> anyhow::Result<String> {
    let read = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::stdin().take(statement::MAX_BYTES + 1).read_to_end(&mut bytes)?;
        match bytes.len() as u64 > statement::MAX_BYTES {
            true => Err(text::TextError::TooLarge(statement::MAX_BYTES)),
            false => text::decode(&bytes, Legacy::Refuse),
        }
    } else {
        text::read(path, statement::MAX_BYTES, Legacy::Refuse)
    };
    read.map_err(|cause| anyhow::anyhow!("cannot read {}: {cause}", path.display()))
}

pub fn verify(context: &Context, arguments: &VerifyArguments) -> anyhow::Result<Exit> {
    let (workspace, grader) = (context.workspace()?, context.own_grader()?);
    let mut verifications = Vec::new();
    for entry in chosen(&workspace, &arguments.problems)? {
        let spinner = context.console.waiting(format!("Verifying {}", style::line(entry.slug())));
        let verification = verify::verify(&grader, entry)?;
        drop(spinner);
        if !context.is_json() {
            context.console.print(
                &(verify::summary::verification(context.console.style(), &verification, arguments.verbose) + "\n"),
            )?;
        }
        verifications.push(verification);
    }
    let faulty = verifications.iter().filter(|verification| !verification.faults.is_empty()).count();
    context.output(&json!({ "ok": faulty == 0, "problems": verifications }), |_| match faulty {
        0 => format!("Verified {}.\n", names::count(verifications.len(), "problem")),
        _ => format!("Faults in {faulty} of {}.\n", names::count(verifications.len(), "problem")),
    })?;
    Ok(if faulty == 0 { Exit::Done } else { Exit::Failed })
}

pub fn harden(context: &Context, arguments: &HardenArguments) -> anyhow::Result<Exit> {
    let workspace = context.workspace()?;
    let entry = workspace.catalog().find(&arguments.problem)?;
    let problem = entry.problem()?;
    let mut submissions = Vec::new();
    for path in &arguments.from {
        let found = workspace.find(path, "")?;
        let paired = found.candidates.iter().filter_map(|candidate| workspace.pair(candidate, None).ok());
        let before = submissions.len();
        submissions.extend(paired.filter(|paired| paired.entry.slug() == entry.slug()).map(|paired| paired.submission));
        if submissions.len() == before {
            context.console.warn(&format!("{} holds no solution to {}", path.display(), entry.slug()));
        }
    }
    let grader = context.grader(if submissions.is_empty() { WhoseCode::Own } else { WhoseCode::Others }, 1)?;
    let bar = context.console.progress("Hardening", 1);
    let progress = |done: usize, total: usize| {
        bar.update(|state| {
            state.set_len(total as u64);
            state.set_pos(done as u64);
        })
    };
    let bench = harden::Bench {
        grader: &grader,
        problem: &problem,
        jobs: context.jobs(),
        seed: arguments.seed,
        progress: &progress,
    };
    let mut hardening = harden::harden(&bench, &submissions)?;
    bar.finish_and_clear();
    if arguments.write && !hardening.additions.is_empty() && hardening.dispute.is_none() {
        hardening.amendment.write(&problem, &entry.folder)?;
        hardening.written = true;
    }
    context.output(&hardening, |style| harden::summary::hardening(style, &hardening))?;
    Ok(Exit::Done)
}
