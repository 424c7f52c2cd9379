//! The first page of `--help`, with the commands grouped by who uses them.

use clap::Command;

/// A command that is not named here goes under the last heading.
const GROUPS: [(&str, &[&str]); 5] = [
    ("To practise", &["init", "next", "list", "show", "start", "test", "hint", "history", "clock", "serve", "listen"]),
    ("To hand in work", &["login", "submit"]),
    ("To write problems", &["new", "import", "tests", "verify", "harden", "publish", "export", "schema"]),
    ("To run and grade a class", &["grade", "similar", "course", "worker"]),
    ("For everyone", &[]),
];

pub fn grouped(program: Command) -> Command {
    let (header, literal) = (*program.get_styles().get_header(), *program.get_styles().get_literal());
    let is_named = |command: &&Command| GROUPS.iter().any(|(_, names)| names.contains(&command.get_name()));
    let width = program.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or(0);
    let mut listing = String::new();
    for (heading, names) in GROUPS {
        let commands: Vec<_> = match names {
            [] => program.get_subcommands().filter(|command| !is_named(command) && !command.is_hide_set()).collect(),
            names => names.iter().filter_map(|name| program.find_subcommand(name)).collect(),
        };
        if !commands.is_empty() {
            listing += &format!("\n{header}{heading}:{header:#}\n");
        }
        for command in commands {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            listing += &format!("  {literal}{:width$}{literal:#}  {about}\n", command.get_name());
        }
    }
    program.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{listing}\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    ))
}
