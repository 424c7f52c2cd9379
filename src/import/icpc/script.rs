//! A validator's `build` and `run`. They are not run, so they may do no more than build the program and start it.

use super::language;
use crate::import::error::{Error, refusal};
use crate::model::names::file_name;

const ALL_ARGUMENTS: [&str; 3] = ["$@", "${@}", "$*"];
const EDITORS: [&str; 5] = ["sed", "awk", "ed", "perl", "m4"];

/// `program` has the names of the validator's folder and sources.
pub fn check(path: &str, script: &str, program: &[&str]) -> Result<(), Error> {
    let lines: Vec<_> = code(script).collect();
    let calls: Vec<_> = lines.iter().filter(|line| ALL_ARGUMENTS.iter().any(|all| line.contains(all))).collect();
    let is_plain = match calls[..] {
        [] => path.ends_with("build"),
        // DOMjudge's own wrapper, which joins an interactor to the solution.
        [call] if call.contains("runpipe") => true,
        [call] => (call.contains("exec ") || Some(call) == lines.last()) && only_starts(call, program),
        _ => false,
    };
    let cause = if lines.iter().any(|line| edits_a_source(line, program)) {
        "scripts are not run, and this one changes the validator's sources"
    } else if !is_plain {
        "scripts are not run, and this one changes how the validator is called"
    } else {
        return Ok(());
    };
    Err(refusal(path, cause, "Make the sources work without it, and remove it"))
}

/// What its `-D` flags define, as the first lines of a C or C++ file.
pub fn macros(script: &str) -> String {
    let flags = code(script).flat_map(str::split_whitespace).filter_map(|word| word.strip_prefix("-D"));
    let definitions = flags.map(|flag| flag.split_once('=').unwrap_or((flag, "1")));
    // Those with an underscore only set the standard library up.
    let own = definitions.filter(|(name, _)| !name.starts_with('_'));
    own.map(|(name, value)| format!("#define {name} {value}\n")).collect()
}

fn code(script: &str) -> impl Iterator<Item = &str> {
    script.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
}

fn edits_a_source(line: &str, program: &[&str]) -> bool {
    let is_source = |word: &str| {
        let name = file_name(word.trim_matches(['"', '\'', ';']));
        language::is_code(name) && program.contains(&name)
    };
    let (command, written) = line.rsplit_once('>').unwrap_or((line, ""));
    let words = || command.split_whitespace();
    written.split_whitespace().next().is_some_and(is_source)
        || words().any(|word| word == "patch")
        || words().any(|word| EDITORS.contains(&word)) && words().any(is_source)
}

fn only_starts(call: &str, program: &[&str]) -> bool {
    let words: Vec<_> = call.split_whitespace().map(|word| word.trim_matches(['"', '\'', '\\'])).collect();
    let [.., started, arguments] = words[..] else { return false };
    let is_program = started.contains('/') || program.iter().any(|name| language::mentions(started, name));
    is_program && ALL_ARGUMENTS.contains(&arguments) && !words.contains(&"|")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_may_only_start_the_program() {
        for (script, is_plain) in [
            ("#!/bin/sh\nexec python3 \"$(dirname \"$0\")/v.py\" \"$@\"\n", true),
            ("cd \"$here\"\njava -cp . Check $@\n# Done.", true),
            ("exec ../dj-bin/runpipe -o \"$OUT\" ./runjury \"$IN\" = \"$@\"", true),
            ("exec python3 v.py \"$@\" strict", false),
            ("exec python3 v.py strict \"$@\"", false),
            ("exec python3 v.py \"$1\" \"$3\" \"$2\"", false),
            ("./v \"$@\"\nexit $(($? + 42))", false),
            ("tr a-z A-Z | ./v \"$@\"", false),
        ] {
            assert_eq!(check("v/run", script, &["v.py", "Check.java"]).is_ok(), is_plain, "{script}");
        }
    }

    #[test]
    fn a_build_may_not_change_the_sources() {
        for (script, is_plain) in [
            ("g++ -O2 v.cc -o run 2> errors", true),
            ("sed s/NAME/v/ template > run", true),
            ("sed -i s/1/2/ './v.cc'", false),
            ("echo 'int strict;' >> v.cc", false),
            ("patch < strict.diff", false),
        ] {
            assert_eq!(check("v/build", script, &["v.cc", "template"]).is_ok(), is_plain, "{script}");
        }
    }
}
