//! `--rule FILE`: reads the options that a TOML file, or a file with one a line, states.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::{CommandFactory, Parser};
use itertools::Itertools;

use super::reading::Reading;
use super::rule_line::{self, Hash};
use super::{print_notes, usage};
use crate::contest::{Condition, CutArgs, PerArg};
use crate::error::{Result, problem_at};
use crate::files::{file_name, read_text};
use crate::notes::Notes;
use crate::rule::file::{Flaw, Item, Key, OWN_KEYS, RuleFile};
use crate::rule::{MeasureArg, RuleArgs, Stated};
use crate::text::quoted;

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

/// What the top of a TOML file may hold.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Top {
    #[command(flatten)]
    line: Line,
    #[command(flatten)]
    per: PerArg,
    #[command(flatten)]
    reading: Reading,
    #[arg(long, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    noun: Option<String>,
    #[arg(long)]
    title: Option<String>,
}

#[derive(Default)]
pub struct Options {
    pub stated: Stated,
    pub reading: Reading,
    pub noun: Option<String>,
    pub title: Option<String>,
}

impl Options {
    fn then(self, later: Self) -> Self {
        Self {
            stated: self.stated.then(later.stated),
            reading: self.reading.overridden_by(later.reading),
            noun: later.noun.or(self.noun),
            title: later.title.or(self.title),
        }
    }
}

impl Line {
    fn stated(self, place: &str) -> Stated {
        let dense = self.cut.dense.then(|| place.to_owned());
        Stated {
            by: self.measure.by,
            top: self.cut.top,
            dense,
            per: None,
            conditions: self.conditions,
            rule: self.rule,
        }
    }
}

pub fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// What all of these files state, the later over the earlier.
pub fn read(paths: &[PathBuf]) -> Result<Options> {
    if let Some(second) = paths.iter().filter(|path| is_toml(path)).nth(1) {
        return Err(problem_at(
            file_name(second),
            "a rule is one TOML file, and this is a second",
            "Put all of it in one.",
        ));
    }
    paths.iter().try_fold(Options::default(), |earlier, path| {
        let text = read_text(path, "a rule")?;
        Ok(earlier.then(if is_toml(path) {
            of_toml(file_name(path), text)?
        } else {
            of_lines(&file_name(path), &text)?
        }))
    })
}

pub fn of_toml(name: String, text: String) -> Result<Options> {
    let file = Arc::new(RuleFile::parse(name, text)?);
    let mut options = Options::default();
    for key in file.top.iter().filter(|key| !OWN_KEYS.contains(&key.name.as_str())) {
        let Top { line, per, reading, noun, title } = file.read(key, top)?;
        let place = file.place(key);
        let stated = Stated { per: per.per.map(|column| (column, place.clone())), ..line.stated(&place) };
        options = options.then(Options { stated, reading, noun, title });
    }
    options.stated.rule.file = Some(file);
    Ok(options)
}

/// A key at the top, read as the flag of its name.
fn top(key: &Key) -> Result<Top, Flaw> {
    let command = Top::command();
    let flags = command.get_arguments().filter_map(clap::Arg::get_long).filter(|&flag| flag != "rule").collect_vec();
    if !flags.contains(&key.name.as_str()) {
        return Err(Flaw::unknown_key(key, flags.into_iter().chain(OWN_KEYS)));
    }
    let values: Vec<String> = match &key.value {
        Item::Flag(_) => Vec::new(),
        Item::Table(pairs) => pairs.iter().map(|pair| Ok(format!("{}={}", pair.name, pair.text()?))).try_collect()?,
        _ => key.texts()?.into_iter().map(str::to_owned).collect(),
    };
    let words = match key.value {
        Item::Flag(is_set) => Vec::from_iter(is_set.then(|| format!("--{}", key.name))),
        _ if key.name == "levels" => vec![format!("--levels={}", values.join(","))],
        _ => values.iter().map(|value| format!("--{}={value}", key.name)).collect(),
    };
    Top::try_parse_from(words).map_err(|error| {
        Flaw::new(
            usage::fault(&error),
            format!("It takes what --{} does, and a list where that can be repeated.", key.name),
        )
    })
}

fn of_lines(file: &str, text: &str) -> Result<Options> {
    let mut stated = Stated::default();
    stated.rule.is_about_projects = true;
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        let place = format!("{file}, line {number}");
        let remedy = "Write one option a line, such as --weight Sales=50%. A line that starts with # is a comment. For TOML, end the file's name in .toml.";
        let line = parsed(line, &place).map_err(|error| problem_at(&place, usage::fault(&error), remedy))?;
        if !line.rule.rule.is_empty() {
            return Err(problem_at(place, "a rule cannot read another", remedy));
        }
        stated = stated.then(line.stated(&place));
    }
    Ok(Options { stated, ..Options::default() })
}

/// A `#` with no space after it may be a comment or part of a name, as in `Quiz #1`.
fn parsed(line: &str, place: &str) -> Result<Line, clap::Error> {
    let (without, whole) =
        (rule_line::words(line, Hash::AnyStartsAComment), rule_line::words(line, Hash::OnlyALoneOne));
    let Some(named) = (whole != without).then(|| Line::try_parse_from(&whole).ok()).flatten() else {
        return Line::try_parse_from(without);
    };
    if rule_line::words(line, Hash::UnlessBeforeADigit) == whole {
        return Ok(named);
    }
    let mut notes = Notes::default();
    notes.warn(format!(
        "{place}: a comment starts at # in {}. If that is part of a name, quote the name.",
        quoted(line)
    ));
    print_notes(&notes);
    Line::try_parse_from(rule_line::words(line, Hash::UnlessBeforeADigit))
}
