//! A student's terminal as the site's client. It needs no workspace, toolchain or sandbox.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::protocol::COOKIE;
pub use super::protocol::{Folder, Judged, Look, Parcel, Receipt, Sorted, Welcome};

/// Longer than the site holds a request for a verdict.
const PATIENCE: Duration = Duration::from_secs(60);
const MAX_REPLY_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("you are not signed in. Make a link under Account on your course's site, and run `gauntlet login LINK`")]
    SignedOut,
    #[error("that is not a sign-in link. One looks like https://judge.example.edu/join/0123abcd")]
    NotALink,
    /// The site's own words.
    #[error("{0}")]
    Refused(String),
    #[error("{url} gave no answer that could be used: {cause}. Check your connection, and try again")]
    NoAnswer { url: String, cause: String },
    #[error("cannot keep the login in {}: {}. Set XDG_CONFIG_HOME to a folder of yours", .0.display(), .1)]
    Unsaved(PathBuf, std::io::Error),
}

#[derive(Serialize, Deserialize)]
pub struct Login {
    pub url: String,
    session: String,
}

fn file() -> PathBuf {
    let named = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    named.unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".config")).join("gauntlet/login.json")
}

#[expect(deprecated, reason = "the other provider is a large C library, which would slow every first build")]
fn agent() -> Agent {
    let tls = TlsConfig::builder()
        .root_certs(RootCerts::PlatformVerifier)
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let config = Agent::config_builder().tls_config(tls.build()).timeout_global(Some(PATIENCE));
    config.http_status_as_error(false).max_redirects(0).build().into()
}

impl Login {
    pub fn load() -> Result<Self, ClientError> {
        let saved = std::fs::read(file()).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
        saved.ok_or(ClientError::SignedOut)
    }

    /// Uses up the link, and keeps the session in a file that only this user can read.
    pub fn with_link(link: &str) -> Result<(Self, Welcome), ClientError> {
        let (url, token) = link.trim().rsplit_once("/join/").ok_or(ClientError::NotALink)?;
        let (file, mut login) = (file(), Self { url: url.into(), session: String::new() });
        let (folder, unsaved) = (file.with_file_name(""), |error| ClientError::Unsaved(file.clone(), error));
        let draft = std::fs::create_dir_all(&folder).and_then(|()| tempfile::NamedTempFile::new_in(&folder));
        let draft = draft.map_err(unsaved)?;
        let response = agent().post(format!("{url}/api/join/{token}")).send_empty();
        let cookie = response.as_ref().ok().and_then(|response| response.headers().get("set-cookie")?.to_str().ok());
        let session = cookie.and_then(|cookie| cookie.split(';').next()?.strip_prefix(COOKIE)?.strip_prefix('='));
        login.session = session.unwrap_or_default().into();
        let welcome = login.read(response)?;
        serde_json::to_writer(&draft, &login).map_err(|error| unsaved(error.into()))?;
        draft.persist(&file).map_err(|failed| unsaved(failed.error))?;
        Ok((login, welcome))
    }

    /// The patterns of the files that the course's Cargo problems take.
    pub fn editable(&self) -> Result<Vec<String>, ClientError> {
        self.read(agent().get(format!("{}/api/projects", self.url)).header("cookie", self.cookie()).call())
    }

    pub fn sort(&self, folder: &Folder) -> Result<Sorted, ClientError> {
        self.post("projects", folder)
    }

    pub fn submit(&self, parcel: &Parcel) -> Result<Receipt, ClientError> {
        self.post("submissions", parcel)
    }

    fn post<T: DeserializeOwned>(&self, route: &str, body: &impl Serialize) -> Result<T, ClientError> {
        let request = agent().post(format!("{}/api/{route}", self.url)).header("cookie", self.cookie());
        let body = serde_json::to_vec(body).map_err(|error| self.no_answer(error))?;
        self.read(request.content_type("application/json").send(body))
    }

    /// Waits a while for the verdict. `None` means that there is none yet.
    pub fn verdict(&self, id: i64, look: &Look) -> Result<Option<Judged>, ClientError> {
        let width = look.width.map(|width| format!("&width={width}")).unwrap_or_default();
        let address = format!("{}/api/submissions/{id}?color={}{width}", self.url, look.color);
        self.read(agent().get(address).header("cookie", self.cookie()).call())
    }

    fn cookie(&self) -> String {
        format!("{COOKIE}={}", self.session)
    }

    fn no_answer(&self, cause: impl ToString) -> ClientError {
        ClientError::NoAnswer { url: self.url.clone(), cause: cause.to_string() }
    }

    fn read<T: DeserializeOwned>(&self, response: Result<Response<Body>, ureq::Error>) -> Result<T, ClientError> {
        #[derive(Deserialize)]
        struct Refusal {
            error: String,
        }
        let mut response = response.map_err(|error| self.no_answer(error))?;
        let body = response.body_mut().with_config().limit(MAX_REPLY_BYTES).read_to_vec();
        let body = body.map_err(|error| self.no_answer(error))?;
        match (response.status().as_u16(), serde_json::from_slice(&body)) {
            (200, _) => serde_json::from_slice(&body).map_err(|error| self.no_answer(error)),
            (401, _) => Err(ClientError::SignedOut),
            (400..500, Ok(Refusal { error })) => Err(ClientError::Refused(error)),
            (_, Ok(Refusal { error })) => Err(self.no_answer(error)),
            _ => Err(self.no_answer(response.status())),
        }
    }
}
