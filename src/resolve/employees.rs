//! The people of a score sheet who compete, and their scores.

use super::conditions::Selection;
use super::rule::warn_of_direction;
use super::{Condition, Context, DirectionArg, Projects, in_words};
use crate::error::Result;
use crate::query::spec::{Aggregate, Expr, Key, Query, Ranking, Test};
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
    /// Leave it out of a value; in a priority order, it sorts after every number
    #[default]
    Last,
    /// Read as 0
    Zero,
}

pub struct Employees {
    pub dataset: Dataset,
    pub ranking: Ranking,
    /// `24 employees of "team"`.
    pub words: String,
    missing: Missing,
    gaps: usize,
}

impl Employees {
    /// `projects` are all that will be read.
    pub fn of(
        context: &mut Context,
        dataset: &Dataset,
        projects: &[Column],
        missing: Missing,
        conditions: &[Condition],
    ) -> Result<Self> {
        let selection = Selection::of(context, dataset, conditions)?;
        let (employees, gaps) = match conditions {
            [] => (dataset.rows, projects.iter().map(|project| project.spread.missing).sum()),
            _ => headcount(context, &selection, projects)?,
        };
        context.used.push(("Dataset", dataset.clone()));
        let words = format!("{} of {}", counted(employees, "employee"), selection.words);
        Ok(Self { dataset: dataset.clone(), ranking: selection.ranking, words, missing, gaps })
    }

    /// `effect` is what a missing score does under the rule in force.
    pub fn account_for_gaps(&self, context: &mut Context, effect: &str) {
        let scores = format!("{} in {}", counted(self.gaps, "missing score"), quoted(&self.dataset.name));
        match (self.gaps, self.missing) {
            (0, _) => {}
            (_, Missing::Zero) => context.notes.info(format!("Read {scores} as 0.")),
            (_, Missing::Last) => context.notes.warn(format!("{scores}; {effect}. --missing zero reads it as 0.")),
        }
    }

    /// The keys of an elimination, which put the worst score first, and a clause on those that are turned round.
    pub fn worst_first(
        &self,
        context: &mut Context,
        projects: &[Column],
        direction: &DirectionArg,
    ) -> Result<(Vec<Key>, String)> {
        self.account_for_gaps(context, "a missing score is never the lowest or the highest");
        let turned = direction.projects(&Projects::of(&self.dataset))?;
        warn_of_direction(projects.iter().filter(|project| !turned.contains(project)), &mut context.notes);
        let key = |project| {
            if turned.contains(project) { Key::highest(self.score(project)) } else { Key::lowest(self.score(project)) }
        };
        let clause = if turned.is_empty() {
            String::new()
        } else {
            format!("; on {}, the highest is the worst", in_words(&turned))
        };
        Ok((projects.iter().map(key).collect(), clause))
    }

    pub fn typed(&self, project: &Column) -> Expr {
        Expr::stored(project)
    }

    /// Under the rule for missing scores.
    pub fn score(&self, project: &Column) -> Expr {
        if self.missing == Missing::Zero { self.typed(project).or_zero() } else { self.typed(project) }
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
