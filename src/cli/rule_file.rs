//! `--rule FILE`: puts a file's options on the command line, before those typed there.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};

use super::report::Reports;
use super::text_file;
use crate::error::{Result, problem_at};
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
    let options: Vec<Vec<String>> = (name..end).filter_map(path).map(|path| read(&path)).collect::<Result<_>>()?;
    args.splice(name + 1..name + 1, options.into_iter().flatten().map(OsString::from));
    Ok(args)
}

fn read(path: &Path) -> Result<Vec<String>> {
    let (file, mut options) = (file_name(path), Vec::new());
    for (line, number) in text_file::read(path, "a rule")?.lines().map(str::trim).zip(1..) {
        let words = words(line);
        let fault = match Line::try_parse_from(&words) {
            Ok(parsed) if parsed.rule.rule.is_some() => Some("a rule cannot read another".to_owned()),
            Ok(_) => None,
            Err(error) => error.to_string().lines().next().map(|what| what.trim_start_matches("error: ").to_owned()),
        };
        if let Some(what) = fault {
            let remedy = "Write one option a line, such as --weight Sales=50%. A line that starts with # is a comment.";
            return Err(problem_at(format!("{file}, line {number}"), what, remedy));
        }
        options.extend(words);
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
