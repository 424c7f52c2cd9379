//! Headless Chromium, driven through ChromeDriver. The functional tests use it too.

use std::io::{self, BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::http::{self, PATIENCE};

pub const NEEDS: &str = "`chromium` and `chromedriver` on the PATH";
pub const CONTROL: char = '\u{e009}';
pub const ENTER: char = '\u{e007}';

const NAMES: [&str; 3] = ["chromium", "chromium-browser", "google-chrome"];
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --window-size=1400,900";

pub struct Chromium {
    driver: Child,
    port: u16,
    session: String,
    profile: TempDir,
}

fn on_path(name: &str) -> Option<PathBuf> {
    std::env::split_paths(&std::env::var_os("PATH")?).map(|folder| folder.join(name)).find(|file| file.is_file())
}

impl Chromium {
    /// `None` if it is not installed. With `logs`, it records the console and every request.
    pub fn start(logs: bool) -> Result<Option<Self>> {
        let Some((driver, binary)) = on_path("chromedriver").zip(NAMES.into_iter().find_map(on_path)) else {
            return Ok(None);
        };
        let profile = tempfile::tempdir()?;
        let mut command = Command::new(driver);
        command.arg("--port=0").stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut browser = Self { driver: command.spawn()?, port: 0, session: String::new(), profile };
        let mut printed = BufReader::new(browser.driver.stdout.take().context("no pipe to read")?);
        let port = |line: String| line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok();
        browser.port = (&mut printed).lines().map_while(Result::ok).find_map(port).context("chromedriver gave up")?;
        std::thread::spawn(move || io::copy(&mut printed, &mut io::sink()));

        let mut flags: Vec<_> = FLAGS.split(' ').map(str::to_owned).collect();
        flags.push(format!("--user-data-dir={}", browser.profile.path().display()));
        // As root it will not start with its own sandbox. Everyone else keeps that.
        flags.extend(rustix::process::geteuid().is_root().then(|| "--no-sandbox".into()));
        let level = if logs { "ALL" } else { "OFF" };
        let wanted = json!({
            "goog:chromeOptions": { "binary": binary, "args": flags },
            "goog:loggingPrefs": { "browser": level, "performance": level },
            "timeouts": { "script": PATIENCE.as_secs() * 1000 },
        });
        let session = browser.command("POST", "", json!({ "capabilities": { "alwaysMatch": wanted } }))?;
        browser.session = format!("/{}", session["sessionId"].as_str().context("chromedriver began no session")?);
        Ok(Some(browser))
    }

    pub fn command(&self, method: &str, path: &str, body: Value) -> Result<Value> {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let response = http::send(self.port, &format!("{method} /session{}{path}", self.session), &[], &body)?;
        let (status, mut reply) = (response.status, serde_json::from_str::<Value>(&response.text()?)?);
        ensure!(status == 200, "{method} {path} {body}: {}", reply["value"]["message"]);
        Ok(reply["value"].take())
    }

    pub fn open(&self, address: &str) -> Result<()> {
        self.command("POST", "/url", json!({ "url": address })).map(drop)
    }

    /// The value of a JavaScript expression. A promise is waited for.
    pub fn evaluate(&self, expression: &str) -> Result<Value> {
        self.command("POST", "/execute/sync", json!({ "script": format!("return {expression}"), "args": [] }))
    }

    /// Presses the keys together.
    pub fn press(&self, keys: &[char]) -> Result<()> {
        let down = keys.iter().map(|key| json!({ "type": "keyDown", "value": key }));
        let actions: Vec<_> =
            down.chain(keys.iter().rev().map(|key| json!({ "type": "keyUp", "value": key }))).collect();
        self.command("POST", "/actions", json!({ "actions": [{ "type": "key", "id": "keys", "actions": actions }] }))
            .map(drop)
    }

    /// Pastes over all of the editor's text.
    pub fn paste(&self, text: &str) -> Result<()> {
        self.evaluate("document.querySelector('.cm-content').focus()")?;
        self.press(&[if cfg!(target_os = "macos") { '\u{e03d}' } else { CONTROL }, 'a'])?;
        self.evaluate(&format!(
            "(() => {{
                const clipboardData = new DataTransfer();
                clipboardData.setData('text/plain', {});
                document.activeElement.dispatchEvent(new ClipboardEvent('paste', {{ clipboardData, bubbles: true }}));
            }})()",
            json!(text)
        ))
        .map(drop)
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _it_may_never_have_begun = self.command("DELETE", "", Value::Null);
        let _it_may_have_quit = self.driver.kill().and_then(|()| self.driver.wait());
    }
}
