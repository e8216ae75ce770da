//! `standings import`.

use std::path::{Path, PathBuf};

use super::reading::Reading;
use super::{print_notes, progress, rule_file};
use crate::country::Alias;
use crate::error::{Result, wrong_usage};
use crate::files::is_standard_input;
use crate::import::Sources;
use crate::notes::Notes;
use crate::rule::Rule;
use crate::store::{Database, Intent, Kind, NewDataset, countries};
use crate::text::quoted;

#[derive(clap::Subcommand)]
pub enum Import {
    /// A row per employee, or a row per employee and project
    ///
    /// Examples:
    ///   standings import scores sample_data/team.csv --as spring
    ///   standings import scores sample_data/team.csv --replace --column attribute=Ember
    #[command(verbatim_doc_comment)]
    #[group(skip)]
    Scores {
        #[command(flatten)]
        file: File,
        /// Store a rule with it, which its reports then use unasked
        #[arg(long, value_name = "FILE.toml", help_heading = "How a score is made")]
        rule: Option<PathBuf>,
    },
    /// A medal table, or a list with a row per medal or medallist
    ///
    /// Examples:
    ///   standings import medals sample_data/games.csv --replace
    #[command(verbatim_doc_comment)]
    Medals(File),
    /// Each country's population, or the World Bank's download of it
    ///
    /// Examples:
    ///   standings import population sample_data/economies.csv --as people
    #[command(verbatim_doc_comment, mut_arg("files", only_one))]
    Population(File),
    /// Each country's GDP, or the World Bank's download of it
    ///
    /// Examples:
    ///   standings import gdp sample_data/economies.csv --as output
    #[command(verbatim_doc_comment, mut_arg("files", only_one))]
    Gdp(File),
}

#[derive(clap::Args)]
pub struct File {
    /// A CSV, xlsx, xls or ods file; - is standard input. Several are joined, with a column `source`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The dataset's name (default: the file's, less its extension)
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Overwrite a dataset of that name
    #[arg(long)]
    replace: bool,
    #[command(flatten)]
    reading: Reading,
}

/// Files of sizes are not joined.
fn only_one(files: clap::Arg) -> clap::Arg {
    files.help("One CSV, xlsx, xls or ods file; - is standard input")
}

impl Import {
    pub fn run(self, db: &Path) -> Result<()> {
        let mut rule = match &self {
            Self::Scores { rule: Some(path), .. } if rule_file::is_toml(path) => {
                rule_file::read(std::slice::from_ref(path))?
            }
            Self::Scores { rule: Some(_), .. } => {
                return Err(wrong_usage(
                    "only a .toml rule can be stored\n  `standings rule --rule FILE -o FILE.toml` makes one of any other.",
                ));
            }
            _ => rule_file::Options::default(),
        };
        rule.stated.rule.by_of_file = rule.stated.by;
        let (kind, File { files, name, replace, reading }) = match self {
            Self::Scores { file, .. } => (Kind::Scores, file),
            Self::Medals(file) => (Kind::Medals, file),
            Self::Population(file) => (Kind::Population, file),
            Self::Gdp(file) => (Kind::Gdp, file),
        };
        let absolute =
            |file: &PathBuf| if is_standard_input(file) { Ok(file.clone()) } else { std::path::absolute(file) };
        let mut more_sources = files.iter().map(absolute).collect::<Result<Vec<_>, _>>()?;
        let source = more_sources.remove(0);
        let stem = source
            .file_stem()
            .filter(|_| !is_standard_input(&source))
            .map_or("stdin".into(), |stem| stem.to_string_lossy().into_owned());
        if name.is_none() && !more_sources.is_empty() {
            return Err(wrong_usage("several files make one dataset, which needs a name: add --as NAME"));
        }
        let intent = if replace { Intent::Replace } else { Intent::Add };
        let new = NewDataset { name: name.unwrap_or(stem).trim().to_owned(), source, more_sources, intent };
        let args = rule.stated.rule;
        let options = rule.reading.implied_by(args.file.as_deref()).overridden_by(reading).options();
        let mut notes = Notes::default();
        let store = |sources: Sources| {
            Database::write(db, |database| {
                let dataset = sources.store(database, new, &mut notes)?;
                if let Some(file) = &args.file {
                    Rule::of(&dataset, &[], None, &args, &mut notes)?;
                    database.record_rule(&dataset, &file.text)?;
                }
                if !options.aliases.is_empty() {
                    let countries = countries::read(database, &dataset)?;
                    Alias::warn_if_idle(&options.aliases, countries.iter().map(|country| &country.label), &mut notes);
                }
                Ok(dataset)
            })
        };
        let dataset = Sources::open(&[kind], &files, &options, progress::of_reading)
            .and_then(store)
            .map_err(|error| Sources::mended(error, &[kind], &files, &options))?;
        if dataset.result.is_some() {
            notes.soften_doubts_of_projects();
        }
        notes.info(format!("Stored as {} in {}.", quoted(&dataset.name), db.display()));
        print_notes(&notes);
        Ok(())
    }
}
