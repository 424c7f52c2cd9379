//! Tries the machine for real: small programs do harmless things that the sandbox should deny, and each installed
//! language builds and runs one.

use std::io;

use super::runner::Runner;
use super::{Fault, Judge};
use crate::language::{BuildRequest, Language, Profile, check_machine};
use crate::model::interface::{Form, Interface, Part, RustOptions, Source};
use crate::model::limits::Limits;
use crate::model::verdict::Verdict;
use crate::sandbox::{Cancel, Protection};

/// The name, what it means, and an expression that is true when the attempt is denied.
const TRIALS: [(&str, &str, &str); 5] = [
    ("build and run", "a trial solution was built and run", "true"),
    ("reading", "a test cannot read files", "std::fs::read(OUTSIDE).is_err()"),
    ("writing", "a test cannot write files", "std::fs::write(OUTSIDE, \"\").is_err()"),
    ("sockets", "a test cannot open a socket", "std::os::unix::net::UnixDatagram::unbound().is_err()"),
    (
        "processes",
        "a test cannot start a process",
        "std::process::Command::new(\"/bin/sh\").args([\"-c\", \":\"]).status().is_err()",
    ),
];

/// The trials of the sandbox, and then whatever else is amiss.
pub fn self_test(judge: &Judge) -> Vec<Protection> {
    let amiss = |name: &str, fault: Fault| Protection::new(name, Err(fault.to_string()));
    let mut results = match trials(judge) {
        Ok(results) => results,
        Err(fault) => return vec![amiss(TRIALS[0].0, fault)],
    };
    let has_room = judge.tools().and_then(|tools| Ok(check_machine(Limits::default(), &tools.cache)?));
    results.extend(has_room.err().map(|fault| amiss("limits", fault)));
    let installed = judge.languages().all().iter().filter(|language| judge.toolchain(language).is_ok());
    results.extend(installed.filter_map(|language| Some(amiss(&language.name, try_language(judge, language).err()?))));
    results
}

fn request<'a>(source: &'a Source, form: Form<'a>) -> BuildRequest<'a> {
    BuildRequest {
        source,
        siblings: &[],
        answers_several: false,
        part: Part::Solution,
        form,
        limits: Limits::default(),
        additions: crate::language::Additions::NONE,
        lanes: 1,
        profile: Profile::Usual,
    }
}

fn try_language(judge: &Judge, language: &Language) -> Result<(), Fault> {
    let Some(source) = language.idle_program() else { return Ok(()) };
    let cancel = &Cancel::default();
    let request = request(&source, Form::Program(RustOptions::default()));
    judge.tools()?.builder.check_toolchain(&request, cancel)?;
    let program = judge.build_request(&request, cancel)?.map_err(|error| Fault::Machine(error.message))?;
    let mut runner = Runner::new(&program, request.limits, cancel)?;
    runner.check_limits()?;
    let outcome = runner.streamed(&mut io::empty(), &mut io::sink())?;
    if outcome.verdict == Verdict::Accepted {
        return Ok(());
    }
    let failure = outcome.failure(&source.path);
    Err(Fault::Machine(format!("even a program that does nothing fails: {failure}\n{:.500}", outcome.printed)))
}

fn trials(judge: &Judge) -> Result<Vec<Protection>, Fault> {
    let (cache, cancel) = (&judge.tools()?.cache, Cancel::default());
    let outside = tempfile::NamedTempFile::new_in(cache.scratch_folder()).map_err(|error| cache.error(error))?;
    let signature = "fn denied(trial: u8) -> bool".parse().map_err(Fault::Machine)?;
    let interface = Interface { trait_name: "Trial".into(), signature, rust: RustOptions::default(), free_order: 0 };
    let build = |body: String| {
        let text = format!("const OUTSIDE: &str = {:?};\nfn denied(trial: u8) -> bool {{ {body} }}", outside.path());
        judge.build_request(&request(&Source::new("trial.rs", text), Form::Function(&interface)), &cancel)
    };
    let report = |name, meaning: &str, holds: bool| {
        Protection::new(name, if holds { Ok(meaning.into()) } else { Err(format!("not so: {meaning}")) })
    };
    let arms: String =
        TRIALS.iter().enumerate().map(|(index, (.., attempt))| format!("{index} => {attempt},")).collect();
    let program =
        build(format!("match trial {{ {arms} _ => false }}"))?.map_err(|error| Fault::Machine(error.message))?;
    let mut runner = Runner::new(&program, Limits::default(), &cancel)?;
    let mut results = Vec::new();
    for (index, (name, meaning, _)) in TRIALS.into_iter().enumerate() {
        results.push(report(name, meaning, runner.fresh(&[index as u8], None)?.answer == Some(vec![1])));
    }
    let is_include_denied = build(format!("include_str!({:?}).is_empty()", outside.path()))?.is_err();
    results.push(report("including", "a build cannot include files", is_include_denied));
    Ok(results)
}
