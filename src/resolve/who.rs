//! Finds the employee that a user means by an ID or a name.

use itertools::Itertools;

use super::{Context, Employees};
use crate::error::{Result, problem};
use crate::query::spec::{Expr, Query, Test};
use crate::store::Role;
use crate::text::{fold, listed, quoted, suggestion};

impl Employees {
    /// A test for the rows of the one person who has this ID or, failing that, this name.
    /// `None` if no one who competes does.
    pub fn find(&self, context: &mut Context, who: &str) -> Result<Option<Test>> {
        let mut spellings = Vec::new();
        for column in [Role::Id, Role::Name].into_iter().filter_map(|role| self.dataset.column(role)) {
            let labels = context.database.labels(&self.dataset, column)?;
            spellings.push(
                Expr::stored(column)
                    .among(labels.into_iter().filter(|label| !label.is_empty() && fold(label) == fold(who))),
            );
        }
        let has_ids = self.dataset.column(Role::Id).is_some();
        spellings.extend((!has_ids).then(|| self.id().is(Expr::text(who.trim()))));
        for test in spellings {
            let mut ranking = self.ranking.clone();
            ranking.keep(test.clone());
            let found = context.ask(&Query::of(ranking, [self.id()]))?;
            let ids = found.rows().map(|row| found.columns[0].text(row)).unique().collect_vec();
            // With no IDs, the rows of one name are one person's only where rows are known to repeat.
            let is_one_person = !has_ids && (self.repeats.is_some() || self.dataset.column(Role::Period).is_some());
            match ids.len() {
                0 => {}
                2.. if !is_one_person => {
                    let what = format!(
                        "several of {} are called {}: those with the IDs {}",
                        quoted(&self.dataset.name),
                        quoted(who),
                        listed(ids, 20)
                    );
                    return Err(problem(what, "Ask by ID."));
                }
                _ => return Ok(Some(test)),
            }
        }
        Ok(None)
    }

    pub(super) fn find_highlighted(&self, context: &mut Context) -> Result<()> {
        for who in context.presentation.args.highlight.clone() {
            let rows = match self.find(context, &who)? {
                None => Err(self.not_found(context, &who)),
                Some(test) => {
                    let mut ranking = self.ranking.clone();
                    ranking.keep(test);
                    let found = context.ask(&Query::of(ranking, [self.id(), self.name()]))?;
                    Ok(found.rows().map(|row| [0, 1].map(|at| found.columns[at].text(row).to_owned())).collect())
                }
            };
            context.presentation.record_highlight(&who, rows);
        }
        Ok(())
    }

    pub fn not_found(&self, context: &Context, who: &str) -> crate::error::Error {
        let names = self
            .dataset
            .column(Role::Name)
            .or(self.dataset.column(Role::Id))
            .and_then(|column| context.database.labels(&self.dataset, column).ok());
        let hint = suggestion(
            who,
            names.iter().flatten().map(String::as_str).filter(|name| fold(name) != fold(who)).take(10_000),
        );
        problem(format!("{} is not among the {}", quoted(who), self.words), hint)
    }
}
