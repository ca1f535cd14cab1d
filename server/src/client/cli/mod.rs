//! The command line. Each file of `commands/` is a table of commands, and the rest carries them out.

mod arg;
mod call;
mod command;
mod commands;
mod connection;
mod files;
mod follow;
mod input;
mod profiles;
mod terminal;
mod view;

use std::{io, path::PathBuf, process::ExitCode};

use clap::{Args, FromArgMatches};
use clap_complete::Shell;

use super::failure::{Kind, Result};
use call::Call;
pub use connection::is_in_run;

/// What every command takes.
#[derive(Args)]
#[command(about = None, long_about = None, next_help_heading = "Options of every command")]
struct Common {
    /// Print the reply as JSON
    #[arg(long, global = true)]
    json: bool,
    /// Print only the first column, which names each record
    #[arg(long, short, global = true, conflicts_with = "json")]
    quiet: bool,
    /// The company, by name or id
    #[arg(long, short = 'C', global = true, id = "in_company", value_name = "COMPANY")]
    company: Option<String>,
    /// The server that `holdco login` saved under this name
    #[arg(long, global = true, id = "with_profile", value_name = "PROFILE")]
    profile: Option<String>,
    /// The data folder of a server on this machine
    #[arg(long, global = true)]
    data_dir: Option<PathBuf>,
}

/// Runs the command that the process was given. `program` has the commands that are not a client's, for the help and
/// the completions. If one of those is meant, the answer is `None`.
pub fn main(program: clap::Command) -> Option<ExitCode> {
    let commands = commands::all();
    let completions = clap::Command::new("completions")
        .about("Print the script that completes these commands in a shell")
        .arg(clap::Arg::new("shell").required(true).value_parser(clap::value_parser!(Shell)));
    let about = program.get_about().cloned().unwrap_or_default();
    let program = program.subcommands(commands.iter().map(command::Command::to_clap)).subcommand(completions);
    let mut program = Common::augment_args(program).about(about).subcommand_required(true).arg_required_else_help(true);
    let mut matches = match program.try_get_matches_from_mut(std::env::args_os()) {
        Ok(matches) => matches,
        // It quotes what was typed, which a script may have had from an agent.
        Err(error) if error.use_stderr() => {
            terminal::note(error.to_string().trim_end());
            return Some(ExitCode::from(Kind::Usage as u8));
        }
        Err(help) => help.exit(),
    };
    let common = Common::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let is_json = common.json;
    let outcome = if let Some(("completions", chosen)) = matches.subcommand() {
        let mut script = Vec::new();
        clap_complete::generate(*chosen.get_one::<Shell>("shell")?, &mut program, "holdco", &mut script);
        io::Write::write_all(&mut io::stdout(), &script).map_err(Into::into)
    } else {
        let (mut choices, mut chosen) = (commands, None);
        while let Some((name, inner)) = matches.remove_subcommand() {
            let mut command = choices.into_iter().find(|command| command.name == name)?;
            (choices, matches) = (std::mem::take(&mut command.children), inner);
            chosen = Some(command);
        }
        run(Call::new(chosen?, matches, common))
    };
    Some(match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            match failure.kind {
                Kind::OutputClosed => {}
                _ if is_json => terminal::note(&terminal::json(&failure.to_json(), false)),
                _ => terminal::note(&format!("holdco: {failure}")),
            }
            ExitCode::from(failure.kind as u8)
        }
    })
}

fn run(call: Call) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let outcome = runtime.block_on(call.run());
    // A read of the standard input cannot be cancelled, so it is not waited for.
    runtime.shutdown_background();
    outcome
}
