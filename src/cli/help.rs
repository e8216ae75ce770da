//! Keeps a report's `-h` to one screen: its own options, the few that most runs need, and an example.

use clap::{Arg, Command};

/// Of the options that stand under a shared heading.
const COMMON: [&str; 9] =
    ["rule", "weight", "lower-better", "lowest", "population-from", "data", "from", "where", "output"];
/// Of a report's own.
const RARE: [&str; 6] = ["dense", "zero-population", "bloc", "exclude", "codes", "all-time"];

pub fn fitted(standings: Command) -> Command {
    standings.mut_subcommand("report", |reports| reports.mut_subcommands(shortened))
}

fn shortened(report: Command) -> Command {
    let long = report.get_long_about().map(ToString::to_string).unwrap_or_default();
    let example = long.lines().find(|line| line.starts_with("  standings")).unwrap_or_default();
    report
        .after_help(format!(
            "Example:\n{example}\n\n--help has every option, also for reading files and for publishing."
        ))
        .after_long_help("")
        .mut_args(|arg| if is_in_short_help(&arg) { arg } else { arg.hide_short_help(true) })
}

fn is_in_short_help(arg: &Arg) -> bool {
    let Some(name) = arg.get_long() else { return true };
    if arg.get_help_heading().is_some() { COMMON.contains(&name) } else { !RARE.contains(&name) }
}
