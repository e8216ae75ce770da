//! `--rule FILE`: puts a file's options on the command line, before those typed there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Command, Parser, Subcommand};

use super::report::Reports;
use super::{print_notes, text_file};
use crate::error::{Result, problem_at};
use crate::notes::Notes;
use crate::paths::file_name;
use crate::resolve::{Condition, CutArgs, MeasureArg, RuleArgs};

/// What a line may hold. A rule reads and writes no other file.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Line {
    #[command(flatten)]
    measure: MeasureArg,
    #[command(flatten)]
    cut: CutArgs,
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    conditions: Vec<Condition>,
    #[command(flatten)]
    rule: RuleArgs,
}

/// One option of a file, with its value.
struct Stated {
    place: String,
    words: Vec<String>,
}

/// `top`, for `--top` or `--top=3`.
fn option_name(word: &str) -> Option<&str> {
    word.strip_prefix("--")?.split('=').next()
}

pub fn expanded(mut args: Vec<OsString>) -> Result<Vec<OsString>> {
    let end = args.iter().position(|arg| arg == "--").unwrap_or(args.len());
    let after_report = args[..end].iter().enumerate().skip_while(|(_, arg)| *arg != "report").skip(1);
    let Some((name, _)) = after_report.into_iter().find(|(_, arg)| arg.to_str().is_some_and(Reports::has_subcommand))
    else {
        return Ok(args);
    };
    let path = |at: usize| match args[at].to_str()?.strip_prefix("--rule")? {
        "" => args.get(at + 1).map(PathBuf::from),
        rest => rest.strip_prefix('=').map(PathBuf::from),
    };
    let paths: Vec<PathBuf> = (name..end).filter_map(path).collect();
    if paths.is_empty() {
        return Ok(args);
    }
    let reports = Reports::augment_subcommands(Command::new("report"));
    // A report that takes no rule refuses `--rule` itself.
    let Some(report) = reports.find_subcommand(&args[name]).filter(|report| takes(report, "rule")) else {
        return Ok(args);
    };
    let stated: Vec<Vec<Stated>> = paths.iter().map(|path| read(path)).collect::<Result<_>>()?;
    let options = for_report(report, stated.into_iter().flatten().collect(), &args[name..end])?;
    args.splice(name + 1..name + 1, options.into_iter().map(OsString::from));
    Ok(args)
}

fn takes(report: &Command, option: &str) -> bool {
    report.get_arguments().any(|arg| arg.get_long() == Some(option))
}

/// The options that a report takes. It passes over the others where that cannot mislead.
fn for_report(report: &Command, stated: Vec<Stated>, typed: &[OsString]) -> Result<Vec<String>> {
    let all = stated.iter().map(|option| option.words[0].as_str()).chain(typed.iter().filter_map(|arg| arg.to_str()));
    let has_cut = all.filter_map(option_name).any(|name| name == "top");
    let (mut options, mut notes) = (Vec::new(), Notes::default());
    for Stated { place, words } in stated {
        let lacks = format!("{} has no {}", report.get_name(), words[0]);
        match option_name(&words[0]).filter(|name| !takes(report, name)) {
            None => options.extend(words),
            // A report with no cut shows everyone, at the ranks that they have with one.
            Some("top") => {}
            Some("dense") if !has_cut => notes.warn(format!("{place}: {lacks}, so ranks here run 1, 2, 2, 4.")),
            Some(_) => {
                let what = format!("{lacks}, and its answer would not be the rule's without it");
                return Err(problem_at(place, what, "Use a copy of the rule without that option."));
            }
        }
    }
    print_notes(&notes);
    Ok(options)
}

fn read(path: &Path) -> Result<Vec<Stated>> {
    let (file, mut options) = (file_name(path), Vec::new());
    for (line, number) in text_file::read(path, "a rule")?.lines().map(str::trim).zip(1..) {
        let (words, place) = (words(line), format!("{file}, line {number}"));
        let fault = match Line::try_parse_from(&words) {
            Ok(parsed) if parsed.rule.rule.is_some() => Some("a rule cannot read another".to_owned()),
            Ok(_) => None,
            Err(error) => error.to_string().lines().next().map(|what| what.trim_start_matches("error: ").to_owned()),
        };
        if let Some(what) = fault {
            let remedy = "Write one option a line, such as --weight Sales=50%. A line that starts with # is a comment.";
            return Err(problem_at(place, what, remedy));
        }
        let each = words.chunk_by(|_, next| option_name(next).is_none());
        options.extend(each.map(|words| Stated { place: place.clone(), words: words.to_vec() }));
    }
    Ok(options)
}

/// As a shell would split the line, except that an option's value needs no quotes.
fn words(line: &str) -> Vec<String> {
    let words = shlex::split(line)
        .unwrap_or_else(|| line.split_whitespace().take_while(|word| *word != "#").map(str::to_owned).collect());
    let mut joined: Vec<String> = Vec::new();
    let mut after_flag = true;
    for word in words {
        let is_flag = word.starts_with("--");
        match joined.last_mut() {
            Some(value) if !is_flag && !after_flag => *value += &format!(" {word}"),
            _ => joined.push(word.clone()),
        }
        after_flag = is_flag && !word.contains('=');
    }
    joined
}
