//! The people of a score sheet who compete, and their scores.

use super::conditions::Selection;
use super::repeats::{self, Score};
use super::{Condition, Context, Grouping, Shown, ordered};
use crate::error::{Result, problem};
use crate::import::is_missing;
use crate::notes::Notes;
use crate::publish::Audience;
use crate::query::spec::{Aggregate, Constant, Expr, Query, Ranking, Test};
use crate::store::{Column, Dataset, Repeats, Role};
use crate::table::Style;
use crate::text::{counted, quoted};
use itertools::Itertools;

#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct MissingArg {
    /// How to read a missing score (default: last)
    #[arg(long, value_enum, value_name = "RULE")]
    pub missing: Option<Missing>,
}

impl MissingArg {
    pub fn rule(self) -> Missing {
        self.missing.unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Missing {
    /// Leave it out of a value; in a priority order, it sorts after every number
    #[default]
    Last,
    /// Read as 0
    Zero,
}

/// Which rows of a sheet compete.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub dataset: &'a Dataset,
    pub conditions: &'a [Condition],
    /// Someone who is in several of these groups competes once in each.
    pub group: Option<&'a Grouping>,
}

/// A column of scores that a report reads.
#[derive(Clone)]
pub struct Read {
    pub column: Column,
    pub is_lower_better: bool,
}

pub struct Employees {
    pub dataset: Dataset,
    pub ranking: Ranking,
    /// `24 employees of "team"`.
    pub words: String,
    pub repeats: Option<Repeats>,
    pub shown: Vec<Shown>,
    /// Whether a result has a name, or a pseudonym, for each.
    pub have_names: bool,
    scores: Vec<Score>,
    missing: Missing,
    gaps: usize,
}

impl Employees {
    /// `columns` are all that will be read.
    pub fn of(context: &mut Context, entry: Entry, columns: Vec<Read>, missing: Missing) -> Result<Self> {
        let dataset = entry.dataset;
        let mut selection = Selection::of(context, entry.dataset, entry.conditions)?;
        let mut scores = Vec::new();
        for Read { column: project, is_lower_better } in
            columns.into_iter().unique_by(|read| read.column.header.clone())
        {
            let value = match project.holds_numbers() {
                true => Expr::stored(&project),
                false => selection.ranking.define("set_aside", as_numbers(context, dataset, &project)?),
            };
            scores.push(Score { project, value, is_lower_better });
        }
        let repeats = repeats::combine(context, entry, &mut selection.ranking, &mut scores)?;
        let (employees, gaps) = match selection.ranking.steps.is_empty() {
            true => (dataset.rows, scores.iter().map(|score| score.project.spread.missing).sum()),
            false => headcount(context, &selection, &scores)?,
        };
        context.provenance.used.push(("Dataset", dataset.clone()));
        context.presentation.meet(dataset, context.terms.repeats.is_some());
        let combined = repeats.map(|rule| format!(", with {}", repeats::in_words(rule))).unwrap_or_default();
        let words = format!("{} of {}{combined}", context.presentation.counted(employees, "employee"), selection.words);
        let shown = Shown::all(context, dataset, repeats)?;
        let have_names = context.presentation.args.anonymise || dataset.column(Role::Name).is_some();
        let employees = Self {
            dataset: dataset.clone(),
            ranking: selection.ranking,
            words,
            repeats,
            shown,
            have_names,
            scores,
            missing,
            gaps,
        };
        employees.find_highlighted(context)?;
        Ok(employees)
    }

    /// Says how many scores are missing, and what that does to the measure.
    pub fn account_for_gaps(&self, effect: &str, notes: &mut Notes) {
        let scores = format!("{} in {}", counted(self.gaps, "missing score"), quoted(&self.dataset.name));
        match (self.gaps, self.missing) {
            (0, _) => {}
            (_, Missing::Zero) => notes.info(format!("Read {scores} as 0.")),
            (_, Missing::Last) => {
                notes.warn_with_advice(&format!("{scores}; {effect}."), "--missing zero reads it as 0.")
            }
        }
    }

    pub fn has_gaps(&self) -> bool {
        self.gaps > 0 && self.missing == Missing::Last
    }

    pub fn typed(&self, project: &Column) -> Expr {
        self.scores.iter().find(|score| score.project == *project).map_or(Expr::Missing, |score| score.value.clone())
    }

    /// Under the rule for missing scores.
    pub fn score(&self, project: &Column) -> Expr {
        if self.missing == Missing::Zero { self.typed(project).or_zero() } else { self.typed(project) }
    }

    /// How to show a score, or a sum of them.
    pub fn style(&self, audience: Audience) -> Style {
        if self.repeats == Some(Repeats::Average) && audience != Audience::Programs {
            Style::Derived
        } else {
            Style::Exact
        }
    }

    /// As typed, or the position where the file has no IDs.
    pub fn id(&self) -> Expr {
        self.dataset.column(Role::Id).map_or(Expr::Position.spelled(), Expr::stored)
    }

    pub fn name(&self) -> Expr {
        self.dataset.column(Role::Name).map_or(Expr::text(""), Expr::stored)
    }
}

/// A column that was set aside, and so is stored as text.
fn as_numbers(context: &Context, dataset: &Dataset, column: &Column) -> Result<Expr> {
    let labels = context.database().labels(dataset, column)?;
    let labels: Vec<&str> = labels.iter().map(String::as_str).filter(|label| !is_missing(label, &[])).collect();
    let numbers = ordered::numbers(&labels).map_err(|why| {
        let remedy =
            "To rank by words, read the file with --levels \"WORD=NUMBER,…\"; if a word means missing, with --na WORD.";
        problem(format!("{} of {} holds no scores: {why}", quoted(&column.header), quoted(&dataset.name)), remedy)
    })?;
    let table = labels.into_iter().zip(numbers).map(|(label, number)| (label.to_owned(), Constant::Number(number)));
    Ok(Expr::stored(column).looked_up(table, Expr::Missing))
}

/// How many compete, and how many scores they lack.
fn headcount(context: &mut Context, selection: &Selection, scores: &[Score]) -> Result<(usize, usize)> {
    let mut ranking = selection.ranking.clone();
    let gaps = Expr::number(scores.len()) - Expr::Present(scores.iter().map(|score| score.value.clone()).collect());
    let counts = ranking
        .combine(|all| [all.add("employees", Aggregate::Count(Test::ALWAYS)), all.add("gaps", Aggregate::Sum(gaps))]);
    let answer = context.ask(&Query::of(ranking, counts))?;
    if answer.rows().is_empty() {
        return Err(selection.nobody_competes());
    }
    Ok((answer.columns[0].count(0), answer.columns[1].count(0)))
}
