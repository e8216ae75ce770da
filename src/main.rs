//! Rankings you can defend: score sheets and medal tables, ranked in SQL and checked in Rust.

mod cli;
mod contest;
mod country;
mod error;
mod files;
mod import;
mod limits;
mod notes;
mod number;
mod output;
mod publish;
mod query;
mod reports;
mod rule;
mod sheet;
mod store;
mod table;
mod text;
mod workings;

use std::io;
use std::process::ExitCode;

use error::Special;

fn main() -> ExitCode {
    let Err(error) = cli::run() else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let status = match error.downcast_ref() {
        None => 1,
        Some(Special::WrongUsage(_)) => 2,
        Some(Special::Mismatch(_)) => 3,
        Some(Special::Findings) => return ExitCode::from(4),
    };
    cli::print_error(&error);
    ExitCode::from(status)
}
