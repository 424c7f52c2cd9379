//! The course site: one student on an idle site, a whole class at a deadline, and a term's submissions.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use ureq::Agent;

use crate::classroom::{self, Student};
use crate::measure::{self, Trial};
use crate::table::{Figure, Table, Target};
use crate::workspace::{self, Workspace};

const CLASS_SIZE: usize = 300;
const REPEATS: usize = 9;
/// In each, every student submits once more. With the deadline's, that is over 10,000 submissions.
const ROUNDS: usize = 33;
/// As often as a page that waits for a verdict asks.
const LOOK_EVERY: Duration = Duration::from_secs(3);
const PAGES: [&str; 3] = ["/", "/assignments/hw1", "/api/problems/dungeon-game"];
const PATIENCE: Duration = Duration::from_secs(900);

pub fn run(table: &mut Table) -> Result<()> {
    let students = classroom::mixed(CLASS_SIZE);
    let site = Site::start(&students)?;
    let people = site.sign_in_everybody()?;
    idle(table, &site, &people[0])?;
    deadline(table, &people, &students)?;
    term(table, &site, &people, &students)
}

fn idle(table: &mut Table, site: &Site, person: &Person) -> Result<()> {
    let mut trials: [Trial; 2] = [
        Box::new(|serial| {
            let started = Instant::now();
            person.submit(&classroom::edited_reference(CLASS_SIZE + serial), "accepted")?;
            Ok(started.elapsed().as_secs_f64())
        }),
        Box::new(|serial| {
            site.workspace.edit(CLASS_SIZE + serial)?;
            Ok(site.workspace.test()?.seconds)
        }),
    ];
    let [ours, local] = measure::interleave(REPEATS, &mut trials)?[..] else { unreachable!() };
    table.share("Course: idle", ours, ("`test`", local), Some(1.3));
    Ok(())
}

/// Everybody submits at the same moment, and keeps a page open. Any request that fails ends the scenario.
fn deadline(table: &mut Table, people: &[Person], students: &[Student]) -> Result<()> {
    let elsewhere = Workspace::prepared()?;
    elsewhere.enrol(students)?;
    let graded = measure::run(&mut elsewhere.gauntlet(&["grade", "class", "--format", "json"]), 0)?;
    workspace::check_verdicts(&graded.json()?, students)?;

    let (is_over, started) = (&AtomicBool::new(false), Instant::now());
    let (seconds, waits) = thread::scope(|scope| {
        let pages = people.iter().enumerate().map(|(place, person)| scope.spawn(move || person.browse(place, is_over)));
        let pages: Vec<_> = pages.collect();
        let send = |(person, student): (_, _)| scope.spawn(move || Person::hand_in(person, student));
        let sent = join_all(people.iter().zip(students).map(send).collect());
        let seconds = started.elapsed().as_secs_f64();
        is_over.store(true, Ordering::Relaxed);
        sent.and(join_all(pages)).map(|waits| (seconds, waits))
    })?;
    let mut waits = waits.concat();
    waits.sort_by(f64::total_cmp);
    let slow = *waits.get(waits.len() * 95 / 100).context("no page was asked for")?;
    // That is 85% of its throughput.
    table.share(&format!("Course: {CLASS_SIZE} at once"), seconds, ("`grade`", graded.seconds), Some(1.17));
    table.absolute("Course: a page", Figure::Seconds(slow), Some(Target::AtMost(0.1)));
    Ok(())
}

/// The same files again, so the cache answers and what is measured is the site's own memory.
fn term(table: &mut Table, site: &Site, people: &[Person], students: &[Student]) -> Result<()> {
    let mut sizes = Vec::new();
    for _ in 0..ROUNDS {
        people.iter().zip(students).try_for_each(|(person, student)| person.hand_in(student))?;
        sizes.push(site.memory("VmRSS:")?);
    }
    let growth = Figure::Mebibytes(sizes[ROUNDS - 1] - sizes[ROUNDS / 2]);
    let peak = Figure::Mebibytes(site.memory("VmHWM:")?);
    table.absolute("Course: peak memory", peak, Some(Target::AtMost(300.0)));
    table.absolute("Course: its growth", growth, Some(Target::AtMost(5.0)));
    Ok(())
}

fn join_all<T>(threads: Vec<thread::ScopedJoinHandle<Result<T>>>) -> Result<Vec<T>> {
    threads.into_iter().map(|thread| thread.join().map_err(|_| anyhow!("a thread panicked"))?).collect()
}

struct Site {
    process: Child,
    workspace: Workspace,
}

impl Site {
    fn start(students: &[Student]) -> Result<Self> {
        let workspace = Workspace::prepared()?;
        let roster: String = students.iter().map(|student| format!("{0},{0}\n", student.name)).collect();
        workspace.write("roster.csv", &format!("name,login\n{roster}"))?;
        workspace.write("hw1.toml", "problems = ['dungeon-game']")?;
        workspace.write("course.toml", "title = 'Speed'\nroster = 'roster.csv'\nassignments = ['hw1.toml']")?;
        let mut command = workspace.gauntlet(&["course", "serve", "--listen", "127.0.0.1:0"]);
        let mut site = Self { process: command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?, workspace };
        let stdout = site.process.stdout.as_mut().context("no pipe to read")?;
        BufReader::new(stdout).lines().next().context("the site did not start")??;
        Ok(site)
    }

    /// In the order of their logins.
    fn sign_in_everybody(&self) -> Result<Vec<Person>> {
        let invited =
            measure::run(&mut self.workspace.gauntlet(&["course", "invite", "--format", "json"]), 0)?.json()?;
        let links = invited["invitations"].as_array().into_iter().flatten().filter_map(|one| one["link"].as_str());
        links.map(Person::sign_in).collect()
    }

    fn memory(&self, field: &str) -> Result<f64> {
        let kib = measure::status_number(&self.process.id().to_string(), field).context("the site has ended")?;
        Ok(kib as f64 / 1024.0)
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

struct Person {
    agent: Agent,
    url: String,
    cookie: String,
}

impl Person {
    fn sign_in(link: &str) -> Result<Self> {
        let agent = Agent::config_builder().proxy(None).timeout_global(Some(PATIENCE)).build().new_agent();
        let (url, token) = link.split_once("/join/").context("that is not a link")?;
        let response = agent.post(format!("{url}/api/join/{token}")).send_empty()?;
        let cookie = response.headers().get("set-cookie").context("no session")?.to_str()?;
        Ok(Self { agent, url: url.into(), cookie: cookie.split(';').take(1).collect() })
    }

    fn get(&self, path: &str) -> Result<String> {
        let request = self.agent.get(format!("{}{path}", self.url)).header("cookie", &self.cookie);
        Ok(request.call()?.body_mut().read_to_string()?)
    }

    fn hand_in(&self, student: &Student) -> Result<()> {
        self.submit(&student.source, student.verdict)
    }

    fn submit(&self, source: &str, verdict: &str) -> Result<()> {
        let parcel = json!({ "files": { "main": { "path": "dungeon-game.rs", "text": source }, "others": [] } });
        let request = self.agent.post(format!("{}/api/submissions", self.url)).header("cookie", &self.cookie);
        let receipt = request.content_type("application/json").send(parcel.to_string())?.body_mut().read_to_string()?;
        let (address, started) = (format!("/api/submissions/{}", receipt.parse::<Value>()?["id"]), Instant::now());
        while started.elapsed() < PATIENCE {
            if let Some(given) = self.get(&address)?.parse::<Value>()?["result"]["verdict"].as_str() {
                ensure!(given == verdict, "{address} got {given}, not {verdict}");
                return Ok(());
            }
        }
        Err(anyhow!("{address} was never judged"))
    }

    /// The seconds that each page took.
    fn browse(&self, place: usize, is_over: &AtomicBool) -> Result<Vec<f64>> {
        thread::sleep(LOOK_EVERY.mul_f64(place as f64 / CLASS_SIZE as f64));
        let mut waits = Vec::new();
        for path in PAGES.iter().cycle().skip(place).take_while(|_| !is_over.load(Ordering::Relaxed)) {
            let started = Instant::now();
            self.get(path)?;
            waits.push(started.elapsed().as_secs_f64());
            thread::sleep(LOOK_EVERY);
        }
        Ok(waits)
    }
}
