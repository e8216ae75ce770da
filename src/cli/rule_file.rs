//! `--rule FILE`: puts a file's options on the command line, before those typed there.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::{Parser, Subcommand};

use super::report::Reports;
use crate::error::{Result, problem_at};
use crate::paths::{file_name, unreadable};
use crate::resolve::{Condition, CutArgs, MeasureArg, RuleArgs};
use crate::sheet::decoded;

const MOST_BYTES: u64 = 1 << 20;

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

/// A short file that someone wrote by hand, with every line ended by `\n`.
pub fn text_of(path: &Path, what: &str) -> Result<String> {
    let (file, mut text) = (file_name(path), String::new());
    let length = File::open(path).and_then(|input| decoded(input, None).take(MOST_BYTES + 1).read_to_string(&mut text));
    if length.map_err(|error| unreadable(&file, &error))? as u64 > MOST_BYTES {
        return Err(problem_at(
            file,
            format!("{what} is longer than the limit of 1 MiB"),
            "Check that this is the right file.",
        ));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn read(path: &Path) -> Result<Vec<String>> {
    let (file, mut options) = (file_name(path), Vec::new());
    for (line, number) in text_of(path, "a rule")?.lines().map(str::trim).zip(1..) {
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
