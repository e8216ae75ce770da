//! A priority order as the keys of an elimination.

use super::options::{DirectionArg, Measure};
use super::{advice, words};
use crate::contest::{Context, Employees, Entry, Missing, OwnRows, Projects, Read, in_words};
use crate::error::Result;
use crate::query::spec::Key;
use crate::store::Column;

pub struct WorstFirst {
    pub employees: Employees,
    /// Each puts the worst score first.
    pub keys: Vec<Key>,
    /// A clause on the projects that are turned round, or nothing.
    pub turned: String,
}

impl WorstFirst {
    pub fn of(
        context: &mut Context,
        entry: Entry,
        projects: &[Column],
        direction: &DirectionArg,
        missing: Missing,
    ) -> Result<Self> {
        let turned = direction.projects(&Projects::of(entry.dataset))?;
        let read = |column: &Column| Read {
            column: column.clone(),
            is_lower_better: turned.contains(column),
            missing,
            repeats: None,
        };
        let employees = Employees::of(context, entry, projects.iter().map(read).collect(), OwnRows::Combined)?;
        employees.account_for_gaps(words::effect_of_gaps(Measure::Priority), &mut context.notes);
        advice::warn_of_direction(projects.iter().filter(|column| !turned.contains(column)), &mut context.notes);
        let key = |column| if turned.contains(column) { Key::highest } else { Key::lowest }(employees.score(column));
        let keys = projects.iter().map(key).collect();
        let turned = if turned.is_empty() {
            String::new()
        } else {
            format!("; on {}, the highest is the worst", in_words(&turned))
        };
        Ok(Self { employees, keys, turned })
    }
}
