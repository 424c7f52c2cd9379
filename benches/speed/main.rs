//! Measures the release binary against its speed targets. `docs/benchmark.md` gives the method.

mod baseline;
mod cargo;
mod class;
mod classroom;
#[cfg(feature = "web")]
mod course;
mod edit;
mod first;
mod languages;
mod measure;
mod package;
#[cfg(feature = "web")]
mod page;
mod peers;
#[cfg(feature = "cluster")]
mod queue;
mod scale;
mod search;
mod similar;
mod table;
mod workspace;

use std::time::Instant;

use anyhow::{Context, Result, bail};

use table::Table;

struct Scenario {
    name: &'static str,
    run: fn(&mut Table) -> Result<()>,
    only_when_named: bool,
}

const SCENARIOS: &[Scenario] = &[
    Scenario { name: "edit", run: edit::run, only_when_named: false },
    Scenario { name: "first", run: first::run, only_when_named: false },
    Scenario { name: "languages", run: languages::run, only_when_named: false },
    #[cfg(feature = "web")]
    Scenario { name: "page", run: page::run, only_when_named: false },
    Scenario { name: "search", run: search::run, only_when_named: false },
    Scenario { name: "class", run: class::run, only_when_named: false },
    Scenario { name: "cargo", run: cargo::run, only_when_named: false },
    Scenario { name: "similar", run: similar::run, only_when_named: false },
    Scenario { name: "package", run: package::run, only_when_named: false },
    #[cfg(feature = "cluster")]
    Scenario { name: "queue", run: queue::run, only_when_named: false },
    Scenario { name: "scale", run: scale::run, only_when_named: true },
    #[cfg(feature = "web")]
    Scenario { name: "course", run: course::run, only_when_named: true },
];

fn main() -> Result<()> {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` runs this too, without the flag and against a debug build.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let known: Vec<_> = SCENARIOS.iter().map(|scenario| scenario.name).collect();
    if let Some(unknown) = names.iter().find(|name| !known.contains(&name.as_str())) {
        bail!("there is no scenario `{unknown}`; choose from {}", known.join(", "));
    }
    let is_chosen = |scenario: &&Scenario| match names.is_empty() {
        true => !scenario.only_when_named,
        false => names.iter().any(|name| name == scenario.name),
    };

    let mut table = Table::default();
    table.note(measure::machine()?);
    let outcome = SCENARIOS.iter().filter(is_chosen).try_for_each(|scenario| {
        let started = Instant::now();
        eprintln!("Measuring {}", scenario.name);
        (scenario.run)(&mut table).with_context(|| format!("the scenario `{}` failed", scenario.name))?;
        eprintln!("  took {:.0} s", started.elapsed().as_secs_f64());
        Ok(())
    });
    // A failure late in a long run should not cost the figures before it.
    print!("{table}");
    outcome
}
