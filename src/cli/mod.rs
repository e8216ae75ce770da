//! The command line: one thin file per command, and the only place that prints.

mod audit;
mod compare;
mod destination;
mod drop;
mod help;
mod import;
mod inputs;
mod job;
mod judge;
mod labels;
mod list;
mod look;
mod page;
mod progress;
mod reading;
mod render;
mod report;
mod rule;
mod rule_file;
mod rule_line;
mod shell;
mod show;
mod sql;
mod statements;
mod usage;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::error::{Error, Result, problem};
use crate::import::Refusal;
use crate::notes::Notes;
use crate::store::{self, Database};
use crate::text::{shell_word, visible, visible_except};

/// Rank score sheets and medal tables in SQL, and check every answer in Rust
///
/// Examples:
///   standings report least-productive Atlas Beacon --from sample_data/team.csv
///   standings report best-rank --from sample_data/games.csv
///   standings import scores sample_data/team.csv --replace
///
/// Exit status: 0 done, 1 bad input or a failed operation, 2 wrong usage,
/// 3 the two engines disagree, 4 an audit has findings.
#[derive(Parser)]
#[command(name = "standings", version, verbatim_doc_comment, max_term_width = 100, args_override_self = true)]
struct Cli {
    /// The database file
    #[arg(
        long,
        global = true,
        env = "STANDINGS_DB",
        hide_env_values = true,
        default_value = "standings.db",
        value_name = "PATH",
        help_heading = "Database"
    )]
    db: PathBuf,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Store a CSV file or a workbook as a dataset
    ///
    /// Examples:
    ///   standings import scores sample_data/team.csv --replace
    ///   standings import medals sample_data/games.csv --as summer
    #[command(subcommand, verbatim_doc_comment)]
    Import(Box<import::Import>),
    /// Show how a file is read: its table, each column's role, and what is left out
    ///
    /// Examples:
    ///   standings look sample_data/team.csv
    ///   standings look sample_data/team.csv --cells A1:E6 --format csv
    #[command(verbatim_doc_comment)]
    Look(Box<look::Look>),
    /// Work a sheet's own results out again, and say which are wrong
    ///
    /// Examples:
    ///   standings audit sample_data/scorecard.xlsx || echo "Not ready to send"
    ///   standings audit sample_data/scorecard.xlsx --skip-row 3,6 -o audit.html
    #[command(verbatim_doc_comment)]
    Audit(Box<audit::Audit>),
    /// Answer a question about a dataset or a file
    ///
    /// Examples:
    ///   standings report leaderboard --top 5 --data team
    ///   standings report medal-table --from sample_data/games.csv -o medals.xlsx
    #[command(subcommand, verbatim_doc_comment)]
    Report(Box<report::Reports>),
    /// Print the rule in force, as a rule file to edit
    ///
    /// Examples:
    ///   standings rule --from sample_data/team.csv -o team.toml
    ///   standings rule --from sample_data/kpis.csv --rule sample_data/review.rule
    #[command(verbatim_doc_comment)]
    Rule(Box<rule::Rule>),
    /// Make one document from a Markdown page of reports
    ///
    /// Examples:
    ///   standings render sample_data/review.md -o review.html
    ///   standings render sample_data/quarter.md --from sample_data/team.csv -o q3.html
    #[command(verbatim_doc_comment)]
    Render(render::Render),
    /// List the stored datasets
    ///
    /// Examples:
    ///   standings list
    ///   standings list --format json
    #[command(verbatim_doc_comment)]
    List(list::List),
    /// Describe a dataset: each column's role and, for numbers, their range
    ///
    /// Examples:
    ///   standings show team
    #[command(verbatim_doc_comment)]
    Show(show::Show),
    /// Remove a dataset
    ///
    /// Examples:
    ///   standings drop team
    #[command(verbatim_doc_comment)]
    Drop(drop::Drop),
    /// Run your own SELECT over the datasets, each a view under its name
    ///
    /// Examples:
    ///   standings sql "SELECT Department, AVG(Atlas) FROM team GROUP BY 1"
    ///   standings sql "SELECT * FROM games WHERE Gold > 10" -o leaders.csv
    #[command(verbatim_doc_comment)]
    Sql(sql::Sql),
    /// Answer the two classic problems from whole numbers on standard input
    ///
    /// Examples:
    ///   standings judge team < sample_data/classic-team.txt
    ///   standings judge olympics < sample_data/classic-olympics.txt
    #[command(verbatim_doc_comment)]
    Judge(judge::Judge),
    /// Print a shell's completion script
    ///
    /// Examples:
    ///   standings completions bash > standings.bash
    #[command(verbatim_doc_comment)]
    Completions(shell::Completions),
    /// Print the manual page, or write one for every command into a folder
    ///
    /// Examples:
    ///   standings man > standings.1
    ///   standings man --into man1
    #[command(verbatim_doc_comment)]
    Man(shell::Man),
}

pub fn run() -> Result<()> {
    let command = || help::fitted(Cli::command());
    let matches = command().try_get_matches().unwrap_or_else(|error| match error.kind() {
        ErrorKind::DisplayHelp if std::env::args_os().any(|word| word == "-h") => {
            help::shortened(command()).get_matches()
        }
        _ => usage::with_hint(error).exit(),
    });
    let Cli { db, command } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome = match command {
        Command::Import(import) => import.run(&db).map_err(with_command),
        Command::Look(look) => look.run(&db),
        Command::Audit(audit) => audit.run(&db).map_err(with_command),
        Command::Report(report) => report.run(&db).map_err(with_command),
        Command::Rule(rule) => rule.run(&db).map_err(with_command),
        Command::Render(render) => render.run(&db),
        Command::List(list) => list.run(&db),
        Command::Show(show) => show.run(&db),
        Command::Drop(drop) => drop.run(&db),
        Command::Sql(sql) => sql.run(&db),
        Command::Judge(judge) => judge.run(),
        Command::Completions(completions) => completions.run(),
        Command::Man(man) => man.run(),
    };
    outcome.map_err(|error| store::explained(error, &db))
}

/// Lets the refusal of a file end in a whole command: the one that was typed, with the options that mend it.
fn with_command(mut error: Error) -> Error {
    if let Some(refusal) = error.downcast_mut::<Refusal>() {
        let typed: Vec<String> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
        let (before, after) = typed.split_at(typed.iter().position(|word| word == "--").unwrap_or(typed.len()));
        let spelled = |words: &[String]| words.iter().map(|word| format!(" {}", shell_word(word))).collect::<String>();
        refusal.command = Some([format!("standings{}", spelled(before)), spelled(after)]);
    }
    error
}

pub fn print_error(error: &Error) {
    print_failure("error", error);
}

fn print_failure(label: &str, error: &Error) {
    // With standard error closed there is nowhere left to say so.
    writeln!(io::stderr(), "{label}: {}", visible_except(&format!("{error:#}"), &['\n'])).ok();
}

/// A document's blocks may each read the same file, of which one account is enough.
fn print_notes(notes: &Notes) {
    static SAID: Mutex<BTreeSet<(String, String)>> = Mutex::new(BTreeSet::new());
    let (mut said, mut topic, mut text) =
        (SAID.lock().unwrap_or_else(PoisonError::into_inner), String::new(), String::new());
    for line in notes.iter().map(ToString::to_string) {
        if !line.starts_with(' ') && !line.starts_with("warning") {
            topic.clone_from(&line);
        }
        if said.insert((topic.clone(), line.clone())) {
            text += &format!("{}\n", visible(&line));
        }
    }
    io::stderr().write_all(text.as_bytes()).ok();
}

/// The database of a command that has nothing to do without one.
fn stored(path: &Path) -> Result<Database> {
    Database::read(path)?.ok_or_else(|| {
        let remedy = "Store a file with `standings import`, or choose another database with --db. A report also takes --from FILE.";
        problem(format!("nothing is stored in {}", path.display()), remedy)
    })
}

/// A source file as the user would type it from here; in an export, its name alone.
fn source_for(destination: &destination::Destination, path: &Path) -> String {
    if destination.is_export() {
        return crate::files::bare_name(path);
    }
    let here = std::env::current_dir().unwrap_or_default();
    crate::files::file_name(path.strip_prefix(here).unwrap_or(path))
}
