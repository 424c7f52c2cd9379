//! The command line: the only code that prints.

mod args;
mod authoring;
mod choice;
mod console;
mod context;
#[cfg(feature = "web")]
mod course;
mod doctor;
mod exit;
mod export;
mod grade;
mod help;
mod import;
mod init;
#[cfg(feature = "web")]
mod listen;
mod next;
mod practice;
mod problems;
mod publish;
mod queue;
mod select;
#[cfg(feature = "web")]
mod serve;
mod suite;
mod test;
mod watch;

use std::process::ExitCode;

use args::{Arguments, Command, Format};
use console::Console;
use context::Context;
use exit::Exit;

pub fn main() -> ExitCode {
    let Arguments { shared, command } = Arguments::read();
    let console = Console::new(shared.color);
    let outcome = Context::new(shared, console).and_then(|context| run(&context, command));
    let exit = outcome.unwrap_or_else(|error| {
        console.error(&error.to_string());
        exit::for_error(&error)
    });
    ExitCode::from(exit as u8)
}

fn run(context: &Context, command: Command) -> anyhow::Result<Exit> {
    let has_every_format = match &command {
        Command::Grade(_) => true,
        #[cfg(feature = "web")]
        Command::Course(command) => command.has_more_formats(),
        _ => false,
    };
    anyhow::ensure!(
        has_every_format || matches!(context.shared.format, Format::Text | Format::Json),
        "only `grade` has that format; use text or json"
    );
    match command {
        Command::Init(arguments) => init::run(context, &arguments),
        Command::Next(choice) => next::run(context, &choice),
        Command::List(arguments) => problems::list(context, &arguments),
        Command::Show(arguments) => problems::show(context, &arguments),
        Command::Test(arguments) => test::run(context, &arguments),
        Command::Start(arguments) => practice::start(context, &arguments),
        Command::Hint(arguments) => practice::hint(context, &arguments),
        Command::History(arguments) => practice::history(context, &arguments),
        Command::Clock(arguments) => practice::clock(context, &arguments),
        Command::Completions { shell } => Ok(context.console.print(&args::completions(shell)).map(|()| Exit::Done)?),
        #[cfg(feature = "web")]
        Command::Serve(arguments) => serve::run(context, &arguments),
        #[cfg(feature = "web")]
        Command::Course(command) => course::run(context, command),
        #[cfg(feature = "web")]
        Command::Listen(arguments) => listen::run(context, &arguments),
        Command::Grade(arguments) => grade::run(context, &arguments),
        Command::Similar(arguments) => grade::similar(context, &arguments),
        Command::Worker(arguments) => queue::worker(context, &arguments),
        Command::New(arguments) => authoring::new(context, &arguments),
        Command::Tests(arguments) => suite::run(context, &arguments),
        Command::Verify(arguments) => authoring::verify(context, &arguments),
        Command::Harden(arguments) => authoring::harden(context, &arguments),
        Command::Publish(arguments) => publish::run(context, &arguments),
        Command::Import(arguments) => import::run(context, &arguments),
        Command::Export(arguments) => export::run(context, &arguments),
        Command::Schema => Ok(context.console.print(&crate::problem::schema()).map(|()| Exit::Done)?),
        Command::Doctor => doctor::run(context),
    }
}
