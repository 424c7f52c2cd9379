//! The practice page beside the terminal: from Ctrl+Enter to the last result.

mod chromium;
mod http;

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use self::chromium::{CONTROL, Chromium, ENTER};
use crate::classroom::edited_reference;
use crate::measure::{self, Trial};
use crate::table::Table;
use crate::workspace::Workspace;

const REPEATS: usize = 9;

const EDITOR_IS_THERE: &str = "new Promise(function look(done) {
    document.querySelector('.cm-content') ? done() : setTimeout(look, 20, done);
})";

const NEXT_FRAME: &str = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))";

/// The page's own clock leaves ChromeDriver's delays out. It runs from the key to the frame that shows the run's end.
const STOPWATCH: &str = "void (window.lap = new Promise((done) => {
    const panel = document.querySelector('#panel-tests');
    let pressed;
    addEventListener('keydown', (event) => { if (event.key === 'Enter') pressed = event.timeStamp });
    new MutationObserver((_, observer) => {
        if (panel.querySelector('[aria-busy]')) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done([performance.now() - pressed, panel.innerText])));
    }).observe(panel, { subtree: true, attributeFilter: ['aria-busy'] });
}))";

struct Server(Child);

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait()); // It may have quit already.
    }
}

pub fn run(table: &mut Table) -> Result<()> {
    // One each, so that the terminal's edits do not reach the page's editor.
    let (terminal, served) = (Workspace::prepared()?, Workspace::prepared()?);
    let mut server = Server(served.gauntlet(&["serve", "--port", "0"]).stdout(Stdio::piped()).spawn()?);
    let printed = BufReader::new(server.0.stdout.as_mut().context("no pipe to read")?).lines().next();
    let link = &printed.context("`gauntlet serve` printed no link")??;

    let (name, page): (_, Trial) = match Chromium::start(false)? {
        Some(browser) => {
            browser.open(&format!("{link}#/dungeon-game"))?;
            browser.evaluate(EDITOR_IS_THERE)?;
            ("Edit on the page", Box::new(move |serial| in_browser(&browser, serial)))
        }
        None => {
            table.note(format!("The page was timed without a browser. To include one, put {}.", chromium::NEEDS));
            ("Edit by the page's request", Box::new(|serial| over_http(link, serial)))
        }
    };
    let medians = measure::interleave(REPEATS, &mut [page, Box::new(|serial| terminal.edit_and_test(serial))])?;
    table.share(name, medians[0], ("`test`", medians[1]), Some(1.2));
    Ok(())
}

fn in_browser(browser: &Chromium, serial: usize) -> Result<f64> {
    browser.paste(&edited_reference(serial))?;
    // Drawing the pasted text is part of the edit, which the terminal's time leaves out too.
    browser.evaluate(NEXT_FRAME)?;
    browser.evaluate(STOPWATCH)?;
    browser.press(&[CONTROL, ENTER])?;
    let (milliseconds, shown): (f64, String) = serde_json::from_value(browser.evaluate("lap")?)?;
    ensure!(shown.contains("30 / 30 points"), "the page shows:\n{shown}");
    Ok(milliseconds / 1e3)
}

fn over_http(link: &str, serial: usize) -> Result<f64> {
    let address = link.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.split_once('/'));
    let (port, query) = address.with_context(|| format!("not a link: {link}"))?;
    let ask = |method: &str, route: &str, body: &str| -> Result<String> {
        let request = format!("{method} /api/problems/dungeon-game/{route}{query}");
        Ok(http::send(port.parse()?, &request, &[], body)?.text()?)
    };
    let file: Value = serde_json::from_str(&ask("GET", "file", "")?)?;
    let body = json!({ "text": edited_reference(serial), "version": file["file"]["version"] }).to_string();
    let started = Instant::now();
    let events = ask("POST", "run", &body)?;
    ensure!(events.contains("\"30 / 30\""), "the server answered:\n{events:.4000}");
    Ok(started.elapsed().as_secs_f64())
}
