//! `--rule FILE`: reads a file of options, one a line.

use std::path::{Path, PathBuf};

use clap::Parser;

use super::usage;
use crate::contest::{Condition, CutArgs};
use crate::error::{Result, problem_at};
use crate::files::{file_name, read_text};
use crate::rule::{MeasureArg, RuleArgs, Stated};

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

/// What all of these files state, the later over the earlier.
pub fn read(paths: &[PathBuf]) -> Result<Stated> {
    paths.iter().try_fold(Stated::default(), |earlier, path| Ok(earlier.then(read_lines(path)?)))
}

fn read_lines(path: &Path) -> Result<Stated> {
    let mut stated = Stated::default();
    stated.rule.is_about_projects = true;
    for (line, number) in read_text(path, "a rule")?.lines().map(str::trim).zip(1..) {
        let place = format!("{}, line {number}", file_name(path));
        let remedy = "Write one option a line, such as --weight Sales=50%. A line that starts with # is a comment.";
        let Line { measure, cut, conditions, rule } =
            Line::try_parse_from(words(line)).map_err(|error| problem_at(&place, usage::fault(&error), remedy))?;
        if !rule.rule.is_empty() {
            return Err(problem_at(place, "a rule cannot read another", remedy));
        }
        stated =
            stated.then(Stated { by: measure.by, top: cut.top, dense: cut.dense.then_some(place), conditions, rule });
    }
    Ok(stated)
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
