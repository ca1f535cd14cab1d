//! The `holdco` program.

use std::{
    io::{IsTerminal, stderr},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Context;
use clap::{Parser, Subcommand};
use holdco::{
    client::{cli, runner},
    clock::Clock,
    demo,
    server::Server,
    settings::{Options, Settings},
    store::{
        Actor, backups,
        restore::{self, Restore},
    },
};
use holdco_entities::CompanyId;
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

const ABOUT: &str = "A control plane for companies of AI agents. With no command, it serves.";

/// The commands that are not a client's. `client::cli` has the rest.
#[derive(Parser)]
#[command(version, about = ABOUT, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Run the server
    Serve(Serve),
    /// Run the server with a demo company, whose agents are scripted and need no model key
    Demo(Serve),
    #[command(name = demo::AGENT_COMMAND, hide = true)]
    DemoAgent,
    /// Do a company's runs on this machine, for a server that is elsewhere
    Runner {
        #[command(flatten)]
        options: runner::Options,
        #[command(flatten)]
        logging: Logging,
    },
    /// Back up the SQLite database and its files, whether the server runs or not
    Backup {
        #[command(flatten)]
        place: Place,
        /// Put it in this folder
        #[arg(long, value_name = "FOLDER")]
        to: Option<PathBuf>,
    },
    /// Put a backup in the place of a stopped server's data
    Restore {
        #[command(flatten)]
        place: Place,
        #[command(flatten)]
        options: Restore,
    },
    /// Print the API's description, which is `openapi.yaml`
    Openapi,
}

#[derive(clap::Args)]
struct Serve {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    logging: Logging,
}

#[derive(clap::Args)]
struct Logging {
    /// The least severe messages to log: error, warn, info or debug
    #[arg(long, env = "HOLDCO_LOG", default_value = "info")]
    log: Level,
}

/// The settings that say where a server's data and backups are.
#[derive(clap::Args)]
struct Place {
    /// Where Holdco keeps everything [default: the user's data folder]
    #[arg(long, env = "HOLDCO_DATA_DIR")]
    data_dir: Option<PathBuf>,
    #[arg(long, env = "HOLDCO_DATABASE_URL", hide = true)]
    database_url: Option<String>,
    #[arg(long, env = "HOLDCO_BACKUP_DIR", hide = true)]
    backup_dir: Option<PathBuf>,
    #[arg(long, env = "HOLDCO_MASTER_KEY", hide = true)]
    master_key: Option<String>,
    #[arg(long, env = "HOLDCO_MASTER_KEY_FILE", hide = true)]
    master_key_file: Option<String>,
}

impl Place {
    fn settings(self) -> anyhow::Result<Settings> {
        let Self { data_dir, database_url, backup_dir, master_key, master_key_file } = self;
        Settings::resolve(Options {
            data_dir,
            database_url,
            backup_dir,
            master_key,
            master_key_file,
            ..Options::default()
        })
    }
}

fn main() -> ExitCode {
    holdco_adapters::supervise_if_asked();
    let arguments = match Arguments::try_parse() {
        // An agent that types `holdco` wants the help, not a second server.
        Ok(arguments) if arguments.command.is_some() || !cli::is_in_run() => arguments,
        _ => match client() {
            Some(code) => return code,
            None => Arguments::parse(),
        },
    };
    let outcome = match arguments.command.unwrap_or(Command::Serve(arguments.serve)) {
        Command::Serve(arguments) => serve(arguments, false),
        Command::Demo(arguments) => serve(arguments, true),
        Command::DemoAgent => demo::agent::run().map_err(Into::into),
        Command::Runner { options, logging } => run_as_runner(options, logging),
        Command::Backup { place, to } => back_up(place, to),
        Command::Restore { place, options } => restore(place, options),
        Command::Openapi => holdco::http::openapi::yaml().map(|yaml| print!("{yaml}")),
    };
    outcome.map_or_else(
        |error| {
            eprintln!("holdco: {error:#}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

/// `None` if the command line is the server's after all.
fn client() -> Option<ExitCode> {
    if std::env::args_os().nth(1).is_some_and(|word| word.to_str().is_some_and(Command::has_subcommand)) {
        return None;
    }
    cli::main(
        Command::augment_subcommands(clap::Command::new("holdco")).version(env!("CARGO_PKG_VERSION")).about(ABOUT),
    )
}

fn back_up(place: Place, to: Option<PathBuf>) -> anyhow::Result<()> {
    // The server removes old ones, by its own settings.
    let settings = Place { backup_dir: to.or(place.backup_dir), ..place }.settings()?;
    let backup = backups::create(&Settings { backups_kept: 0, ..settings.clone() }, Clock::default().now())?;
    println!("{}", settings.backup_dir.join(backup.name).display());
    eprintln!("Its secrets open only with {}, which is not in it.", settings.master_key_source());
    Ok(())
}

fn restore(place: Place, options: Restore) -> anyhow::Result<()> {
    let (backup, aside) = restore::restore(&place.settings()?, options, Clock::default().now())?;
    println!("Restored the backup of {}. What it replaced is in {}.", backup.created_at, aside.display());
    Ok(())
}

#[tokio::main(worker_threads = 2)]
async fn serve(arguments: Serve, with_demo: bool) -> anyhow::Result<()> {
    start_logging(arguments.logging.log);
    allow_many_open_files();
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    give_large_blocks_back();
    holdco::sandbox::blank_secret_flags().context("cannot hide a secret flag from agents; use its variable")?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let settings = Settings::resolve(arguments.options)?;
    let data_dir = settings.data_dir.clone();
    let explain = |error: anyhow::Error| match data_dir.disk_trouble() {
        Some(trouble) => {
            error.context(format!("the disk of the data folder {} is {trouble}", data_dir.root().display()))
        }
        None => error,
    };
    let server = Server::start(settings, Clock::default(), std::env::current_exe()?).await.map_err(&explain)?;
    if with_demo {
        let (app, program) = (&server.app, server.app.machine.supervisor.program.clone());
        app.store
            .write(Actor::User(app.owner), CompanyId::INSTANCE, async move |tx| demo::ensure(tx, &program).await)
            .await?;
    }
    println!(
        "Holdco is at {}, with its data in {}",
        server.app.public_url(),
        server.app.settings().data_dir.root().display()
    );
    if let Some(link) = server.first_sign_in_link().await.map_err(&explain)? {
        println!("Sign in with this link, which works once: {link}");
    }
    tokio::select! {
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    tracing::info!(drain_seconds = server.app.settings().drain_seconds, "stopping");
    tokio::select! {
        () = server.drain() => {}
        _ = terminate.recv() => {}
        _ = interrupt.recv() => {}
    }
    tokio::select! {
        () = server.stop() => Ok(()),
        _ = interrupt.recv() => anyhow::bail!("stopped at once; the next start picks up the runs"),
    }
}

/// Each listener and each run holds files open, and the usual limit is 1,024 or less.
fn allow_many_open_files() {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    // The most that macOS allows.
    const WANTED: u64 = 10_240;
    let limit = getrlimit(Resource::Nofile);
    let current = limit.current.map(|current| current.max(WANTED).min(limit.maximum.unwrap_or(u64::MAX)));
    if let Err(error) = setrlimit(Resource::Nofile, Rlimit { current, ..limit }) {
        tracing::warn!(%error, "cannot raise the limit on open files");
    }
}

/// Once glibc has freed a large block, such as a password hash's 19 MB, it takes later ones from each thread's heap
/// and seldom returns them. Fixed thresholds stop that.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[expect(unsafe_code, reason = "only libc has this call")]
fn give_large_blocks_back() {
    const LARGE_BYTES: i32 = 1 << 20;
    // SAFETY: it takes only numbers, and no other thread has work yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, LARGE_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * LARGE_BYTES);
    }
}

#[tokio::main(worker_threads = 2)]
async fn run_as_runner(options: runner::Options, logging: Logging) -> anyhow::Result<()> {
    start_logging(logging.log);
    holdco::sandbox::blank_secret_flags().context("cannot hide the join token from agents; use its variable")?;
    let (mut terminate, mut interrupt) = (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    let shutdown = CancellationToken::new();
    let signals = async {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
        shutdown.cancel();
        interrupt.recv().await
    };
    tokio::select! {
        served = runner::serve(options, std::env::current_exe()?, shutdown.clone()) => served,
        _ = signals => anyhow::bail!("stopped at once; the next start reports on the runs"),
    }
}

/// Lines for a person at a terminal, and JSON for anything else.
fn start_logging(level: Level) {
    let format = fmt::layer().with_writer(stderr).with_target(false);
    let format = if stderr().is_terminal() {
        format.boxed()
    } else {
        format.json().flatten_event(true).with_span_list(false).boxed()
    };
    let targets = Targets::new().with_target("holdco", level).with_default(Level::WARN);
    // It logs the host name of a refused certificate, which can be a destination's secret.
    let targets = targets.with_target("rustls_platform_verifier", tracing::level_filters::LevelFilter::OFF);
    tracing_subscriber::registry().with(format).with(targets).init();
}
