//! The people of a score sheet who compete, and their scores.

use super::conditions::Selection;
use super::{Condition, Context};
use crate::error::Result;
use crate::query::spec::{Aggregate, Expr, Query, Ranking, Test};
use crate::store::{Column, Dataset, Role};
use crate::text::{counted, quoted};

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct MissingArg {
    /// How to read a missing score
    #[arg(long, value_enum, default_value_t, value_name = "RULE")]
    pub missing: Missing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Missing {
    /// Never the lowest or the highest: it sorts after every number
    #[default]
    Last,
    /// Read as 0
    Zero,
}

impl Missing {
    pub fn score(self, project: &Column) -> Expr {
        if self == Self::Zero { Expr::stored(project).or_zero() } else { Expr::stored(project) }
    }
}

pub struct Employees {
    pub dataset: Dataset,
    pub ranking: Ranking,
    /// `24 employees of "team"`.
    pub words: String,
    missing: Missing,
}

impl Employees {
    /// Warns of the gaps in these projects.
    pub fn of(
        context: &mut Context,
        dataset: &Dataset,
        projects: &[Column],
        missing: Missing,
        conditions: &[Condition],
    ) -> Result<Self> {
        let selection = Selection::of(context.database, dataset, conditions)?;
        let (employees, gaps) = match conditions {
            [] => (dataset.rows, projects.iter().map(|project| project.spread.missing).sum()),
            _ => headcount(context, &selection, projects)?,
        };
        if gaps > 0 {
            let scores = format!("{} in {}", counted(gaps, "missing score"), quoted(&dataset.name));
            match missing {
                Missing::Zero => context.notes.info(format!("Read {scores} as 0.")),
                Missing::Last => context.notes.warn(format!(
                    "{scores}; a missing score is never the lowest or the highest. --missing zero reads it as 0."
                )),
            }
        }
        context.used.push(("Dataset", dataset.clone()));
        let words = format!("{} of {}", counted(employees, "employee"), selection.words);
        Ok(Self { dataset: dataset.clone(), ranking: selection.ranking, words, missing })
    }

    pub fn score(&self, project: &Column) -> Expr {
        self.missing.score(project)
    }

    /// As typed, or the position where the file has no IDs.
    pub fn id(&self) -> Expr {
        self.dataset.column(Role::Id).map_or(Expr::Position.spelled(), Expr::stored)
    }

    pub fn name(&self) -> Expr {
        self.dataset.column(Role::Name).map_or(Expr::text(""), Expr::stored)
    }
}

/// How many compete, and how many scores they lack.
fn headcount(context: &mut Context, selection: &Selection, projects: &[Column]) -> Result<(usize, usize)> {
    let mut ranking = selection.ranking.clone();
    let gaps = Expr::number(projects.len()) - Expr::Present(projects.iter().map(Expr::stored).collect());
    let counts = ranking
        .combine(|all| [all.add("employees", Aggregate::Count(Test::ALWAYS)), all.add("gaps", Aggregate::Sum(gaps))]);
    let answer = context.ask(&Query::of(ranking, counts))?;
    if answer.rows().is_empty() {
        return Err(selection.nobody_competes());
    }
    Ok((answer.columns[0].count(0), answer.columns[1].count(0)))
}
