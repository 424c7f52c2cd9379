//! A server on loopback, its workers, and `grade`. Each is a process that ends with the test.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command};

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{DOUBLE, Outcome, Workspace, double, eventually, has_tools};

const VARIABLES: [&str; 8] =
    ["NATS_USER", "NATS_PASSWORD", "NATS_TOKEN", "NATS_CREDS", "NATS_NKEY", "NATS_CA", "NATS_CERT", "NATS_KEY"];

#[track_caller]
pub fn wait_until(has_happened: impl FnMut() -> bool, context: impl Fn() -> String) {
    assert!(eventually(has_happened), "waited in vain:\n{}", context());
}

/// A class whose submissions may sleep for a long time.
pub fn patient_class() -> Workspace {
    Workspace::with_problem("double", &format!("{DOUBLE}[limits]\ntime_ms = 30000\n"))
}

pub fn sleeper(seconds: u64) -> String {
    double(&format!("std::thread::sleep(std::time::Duration::from_secs({seconds})); n * 2"))
}

pub struct Process {
    child: Child,
    output: TempDir,
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let output = tempfile::tempdir().unwrap();
        let file = |name| File::create(output.path().join(name)).unwrap();
        Self { child: command.stdout(file("out")).stderr(file("log")).spawn().unwrap(), output }
    }

    pub fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.output.path().join("log")).unwrap()).into()
    }

    #[track_caller]
    pub fn wait_for(&mut self, phrase: &str) {
        let path = self.output.path().join("log");
        let log = || fs::read_to_string(&path).unwrap_or_default();
        wait_until(|| self.child.try_wait().unwrap().is_some() || log().contains(phrase), log);
        assert!(log().contains(phrase), "it ended without saying {phrase:?}:\n{}", log());
    }

    /// How many jobs a worker has judged to be right.
    pub fn accepted(&self) -> usize {
        self.log().matches(": accepted").count()
    }

    pub fn kill(&mut self) {
        let _may_have_ended = self.child.kill();
        self.child.wait().unwrap();
    }

    #[track_caller]
    pub fn finish(mut self) -> Outcome {
        let path = self.output.path().join("log");
        wait_until(|| self.child.try_wait().unwrap().is_some(), || fs::read_to_string(&path).unwrap());
        let stdout = fs::read_to_string(self.output.path().join("out")).unwrap();
        Outcome { code: self.child.wait().unwrap().code(), stdout, stderr: self.log() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            eprintln!("--- the log of process {}:\n{}", self.child.id(), self.log());
        }
    }
}

pub struct Server {
    process: Process,
    pub address: String,
    /// Where workers start: no workspace.
    pub elsewhere: Workspace,
    folder: TempDir,
}

impl Server {
    /// `None`, with a word to the user, on a machine that has no server. In CI that is a failure.
    pub fn start(configuration: &str) -> Option<Self> {
        if !has_tools(&[Self::program()]) {
            return None;
        }
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("server.conf"), configuration).unwrap();
        let process = Self::launch(&folder, "-1");
        let log = process.log();
        let address = log.lines().find_map(|line| line.split_once("client connections on ")).unwrap().1.into();
        Some(Self { process, address, elsewhere: Workspace::new(), folder })
    }

    /// Debian puts it outside an ordinary user's PATH.
    fn program() -> &'static str {
        Some("/usr/sbin/nats-server").filter(|path| Path::new(path).exists()).unwrap_or("nats-server")
    }

    fn launch(folder: &TempDir, port: &str) -> Process {
        let mut command = Command::new(Self::program());
        command.args(["-c", "server.conf", "-js", "-sd", "store", "-a", "127.0.0.1", "-p", port]);
        let mut process = Process::start(command.current_dir(folder));
        process.wait_for("Server is ready");
        process
    }

    pub fn crash_and_restart(&mut self, keeps_its_store: bool) {
        self.process.kill();
        if !keeps_its_store {
            fs::remove_dir_all(self.folder.path().join("store")).unwrap();
        }
        self.process = Self::launch(&self.folder, self.address.rsplit(':').next().unwrap());
    }

    pub fn url(&self) -> String {
        format!("nats://{}", self.address)
    }

    pub fn worker(&self) -> Process {
        ready(&mut worker(&self.elsewhere, &self.url()))
    }

    pub fn grade(&self, class: &Workspace, flags: &[&str]) -> Process {
        Process::start(grade(class, &self.url()).args(flags))
    }

    pub fn with_client<T>(&self, work: impl AsyncFnOnce(async_nats::Client) -> T) -> T {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async { work(async_nats::connect(self.url()).await.unwrap()).await })
    }

    /// A request to JetStream's API.
    pub fn ask(&self, what: &str, body: &str) -> Value {
        let reply =
            self.with_client(async |client| client.request(format!("$JS.API.{what}"), body.to_owned().into()).await);
        serde_json::from_slice(&reply.unwrap().payload).unwrap()
    }

    pub fn pools(&self) -> Vec<Value> {
        self.ask("CONSUMER.LIST.GAUNTLET_JOBS", "")["consumers"].as_array().cloned().unwrap_or_default()
    }

    /// How often a job has been handed to a worker.
    pub fn deliveries(&self) -> u64 {
        self.pools().iter().filter_map(|pool| pool["delivered"]["consumer_seq"].as_u64()).sum()
    }

    #[track_caller]
    pub fn wait_for_deliveries(&self, count: u64) {
        wait_until(|| self.deliveries() >= count, || format!("{:?}", self.pools()));
    }
}

fn on_queue(place: &Workspace, arguments: &[&str], url: &str) -> Command {
    let mut command = place.command(arguments);
    command.args(["--queue", url]);
    for name in VARIABLES {
        command.env_remove(name);
    }
    command
}

pub fn worker(place: &Workspace, url: &str) -> Command {
    on_queue(place, &["worker", "--jobs=1"], url)
}

pub fn grade(class: &Workspace, url: &str) -> Command {
    on_queue(class, &["grade", "--format=json"], url)
}

#[track_caller]
pub fn ready(worker: &mut Command) -> Process {
    let mut process = Process::start(worker);
    process.wait_for("ready at");
    process
}
