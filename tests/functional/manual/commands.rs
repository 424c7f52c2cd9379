//! Follows each page as a reader would.

use std::fs;
use std::path::PathBuf;

use super::page::{Block, Page};
use crate::support::{Outcome, Workspace, program};

/// A reader's terminal, which remembers the folder that it is in.
struct Terminal {
    workspace: Workspace,
    folder: PathBuf,
}

impl Terminal {
    fn new() -> Self {
        let workspace = Workspace::new();
        Self { folder: workspace.root.clone(), workspace }
    }

    fn follow(&mut self, Block { mark, text }: &Block) -> Result<(), String> {
        let (language, option) = mark.split_once(' ').unwrap_or((mark, ""));
        match (language, option.split_once('=').unwrap_or((option, ""))) {
            (_, ("file", path)) => self.save(path, text),
            (_, ("append", path)) => {
                let old = fs::read_to_string(self.folder.join(path)).map_err(|error| format!("{path}: {error}"))?;
                self.save(path, &format!("{old}\n{text}"));
            }
            ("sh", ("no-run", _)) => text.lines().try_for_each(|line| self.parse(line))?,
            ("sh", ("", _)) => text.lines().try_for_each(|line| self.run(line, ""))?,
            ("console", ("", _)) => {
                for exchange in format!("\n{text}").split("\n$ ").skip(1) {
                    let (line, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                    self.run(line, shown)?;
                }
            }
            (_, ("", _)) => {}
            _ => return Err(format!("a block is marked `{mark}`, which means nothing")),
        }
        Ok(())
    }

    fn save(&self, path: &str, text: &str) {
        let path = self.folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    fn bash(&self, script: &str) -> Outcome {
        let mut bash = self.workspace.launch("bash");
        bash.current_dir(&self.folder).env("PROGRAM", program()).env("LAST_FOLDER", self.last_folder());
        Outcome::of(bash.args(["-o", "pipefail", "-c", script]))
    }

    fn last_folder(&self) -> PathBuf {
        self.workspace.root.with_file_name("last folder")
    }

    fn run(&mut self, line: &str, shown: &str) -> Result<(), String> {
        // A server that lacks its `no-run` mark would otherwise hang the suite.
        let prelude =
            r#"gauntlet() { timeout --foreground 300 "$PROGRAM" "$@"; }; trap 'printf %s "$PWD" >"$LAST_FOLDER"' EXIT"#;
        let Outcome { code, stdout, stderr } = self.bash(&format!("{prelude}\n{line}"));
        self.folder = fs::read_to_string(self.last_folder()).unwrap().into();
        let is_rejection = code == Some(1) && line.starts_with("gauntlet test ");
        if code != Some(0) && !is_rejection {
            return Err(format!("`{line}` exited with {code:?}:\n{stdout}{stderr}"));
        }
        match first_missing(shown, &stdout) {
            Some(missing) => Err(format!("`{line}` did not print `{missing}`:\n{stdout}{stderr}")),
            None => Ok(()),
        }
    }

    /// `-C` is acted on straight after parsing, so a folder that does not exist stops a valid command there.
    fn parse(&self, line: &str) -> Result<(), String> {
        for command in line.split(['&', '|', '>', '<', ';', '#']) {
            let Some(arguments) = command.trim().strip_prefix("gauntlet ") else { continue };
            let Outcome { stderr, .. } = self.bash(&format!(r#""$PROGRAM" -C no-such-folder {arguments}"#));
            if !stderr.contains("cannot enter no-such-folder") {
                return Err(format!("`{line}` was not parsed:\n{stderr}"));
            }
        }
        Ok(())
    }
}

/// The words of a text, without the times and sizes that differ from run to run.
fn steady(text: &str) -> String {
    let mut words: Vec<&str> = Vec::new();
    for word in text.split_whitespace() {
        if ["ms", "s", "MiB"].contains(&word.trim_end_matches([',', '.', ';'])) {
            words.pop();
        } else {
            words.push(word);
        }
    }
    words.join(" ")
}

fn first_missing(shown: &str, printed: &str) -> Option<String> {
    let printed = steady(printed);
    let mut rest = printed.as_str();
    for piece in shown.split(['\n', '…']).map(steady) {
        let Some((_, after)) = rest.split_once(&piece) else { return Some(piece) };
        rest = after;
    }
    None
}

#[test]
fn every_page_can_be_followed() {
    let follow = |page: &Page| {
        let mut terminal = Terminal::new();
        let fault = page.blocks.iter().try_for_each(|block| terminal.follow(block)).err()?;
        Some(format!("{}: {fault}", page.name()))
    };
    let wanted = std::env::var("MANUAL_PAGE").unwrap_or_default();
    let pages: Vec<Page> = Page::all().into_iter().filter(|page| page.name().contains(&wanted)).collect();
    assert!(!pages.is_empty(), "no page's name has `{wanted}`");
    let faults: Vec<String> = pages.iter().filter_map(follow).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_stale_page_is_caught() {
    for (mark, text, fault) in [
        ("sh", "gauntlet verify no-such-problem", "exited with Some(2)"),
        ("sh no-run", "cd demo && gauntlet serve --no-such-flag", "was not parsed"),
        ("sh no-run", "gauntlet harden # needs a problem", "was not parsed"),
        ("console", "$ echo one two\ntwo … one", "did not print `one`"),
        ("sh norun", "", "means nothing"),
    ] {
        let error = Terminal::new().follow(&Block { mark: mark.into(), text: text.into() }).unwrap_err();
        assert!(error.contains(fault), "{text}: {error}");
    }
}
