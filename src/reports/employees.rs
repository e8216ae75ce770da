//! What the score reports share: naming projects, and choosing who competes.

use std::collections::{HashMap, HashSet};

use super::{Condition, Run, selection};
use crate::error::{Error, Result, problem};
use crate::query::spec::{Employees, Grouping, Missing};
use crate::query::sql::census;
use crate::store::scores::{Employee, Roster};
use crate::store::{Column, Database, Dataset, Position, Role};
use crate::text::{counted, fold, joined, listed, quoted, shortened, suggestion};

#[derive(clap::Args, Clone, Copy, Debug)]
pub struct MissingArg {
    /// How to read a missing score
    #[arg(long, value_enum, default_value_t, value_name = "RULE")]
    pub missing: Missing,
}

/// Finds a sheet's projects by header or by position.
pub struct Projects<'a> {
    dataset: &'a Dataset,
    all: Vec<&'a Column>,
    by_header: HashMap<String, usize>,
}

impl<'a> Projects<'a> {
    pub fn of(dataset: &'a Dataset) -> Self {
        let all: Vec<&Column> = dataset.projects().collect();
        Self { dataset, by_header: all.iter().map(|project| (fold(&project.header), project.slot)).collect(), all }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let by_position = || name.trim().parse::<usize>().ok()?.checked_sub(1).filter(|&slot| slot < self.all.len());
        self.by_header.get(&fold(name)).copied().or_else(by_position)
    }

    /// The slots of the named projects in the order given; of all, if none is named.
    pub fn slots(&self, names: &[impl AsRef<str>]) -> Result<Vec<usize>> {
        if names.is_empty() {
            return Ok((0..self.all.len()).collect());
        }
        let mut seen = HashSet::new();
        let slot = |name: &str| match self.find(name) {
            Some(slot) if seen.insert(slot) => Ok(slot),
            Some(slot) => Err(problem(
                format!("the project {} is given twice", quoted(&self.all[slot].header)),
                "Name each project once.",
            )),
            None => Err(self.unknown(name)),
        };
        names.iter().map(AsRef::as_ref).map(slot).collect()
    }

    pub fn columns(&self, slots: impl IntoIterator<Item = usize>) -> Vec<Column> {
        slots.into_iter().map(|slot| self.all[slot].clone()).collect()
    }

    pub fn named(&self, names: &[String]) -> Result<Vec<Column>> {
        self.slots(names).map(|slots| self.columns(slots))
    }

    fn unknown(&self, name: &str) -> Error {
        let remedy = match self.dataset.columns.iter().find(|column| fold(&column.header) == fold(name)) {
            Some(other) => {
                let flag = quoted(&format!("project={}", other.header));
                format!(
                    "That column was read with the role {}. To rank by it, read the file with --column {flag}.",
                    other.role
                )
            }
            None if name.trim().parse::<usize>().is_ok() => {
                format!("Its projects are numbered 1 to {}.", self.all.len())
            }
            None => suggestion(name, self.all.iter().map(|project| project.header.as_str())),
        };
        problem(format!("{} has no project {}", quoted(&self.dataset.name), quoted(name)), remedy)
    }
}

/// The field, and the same in words: `24 employees of "team"`.
pub struct Field {
    pub employees: Employees,
    pub words: String,
}

pub fn field(
    run: &mut Run,
    dataset: Dataset,
    projects: Vec<Column>,
    missing: Missing,
    group: Option<&str>,
    conditions: &[Condition],
) -> Result<Field> {
    let filters = selection::filters(run.database, &dataset, conditions)?;
    let group = group.map(|name| selection::grouping(run.database, &dataset, name, run.notes)).transpose()?;
    let employees = Employees { dataset, projects, filters, missing, group };
    let headcount = census::headcount(run.database, &employees)?;
    let (dataset, filters) = (&employees.dataset, &employees.filters);
    if headcount.employees == 0 {
        return Err(selection::nobody_competes(dataset, filters));
    }
    if headcount.missing_scores > 0 {
        let scores = format!("{} in {}", counted(headcount.missing_scores, "missing score"), quoted(&dataset.name));
        match missing {
            Missing::Zero => run.notes.info(format!("Read {scores} as 0.")),
            Missing::Last => run.notes.warn(format!(
                "{scores}; a missing score is never the lowest or the highest. --missing zero reads it as 0."
            )),
        }
    }
    let words = format!("{} of {}", counted(headcount.employees, "employee"), selection::describe(dataset, filters));
    run.used.push(("Dataset", dataset.clone()));
    Ok(Field { employees, words })
}

/// Looks up employees as a report shows them.
pub struct Directory<'a> {
    roster: Roster<'a>,
    missing: Missing,
    usual_labels: HashMap<&'a str, &'a str>,
}

impl<'a> Directory<'a> {
    pub fn new(database: &'a Database, field: &'a Employees, projects: &'a [Column]) -> Result<Self> {
        let group = field.group.as_ref().map(|group| &group.column);
        let usual_labels = field.group.iter().flat_map(Grouping::pairs).collect();
        Ok(Self {
            roster: Roster::new(database, &field.dataset, projects, group)?,
            missing: field.missing,
            usual_labels,
        })
    }

    pub fn employee(&mut self, position: Position) -> Result<Employee> {
        let mut employee = self.roster.employee(position)?;
        if let Some(&usual) = self.usual_labels.get(employee.group.as_str()) {
            usual.clone_into(&mut employee.group);
        }
        if self.missing == Missing::Zero {
            employee.scores.iter_mut().for_each(|score| *score = Some(score.unwrap_or_default()));
        }
        Ok(employee)
    }
}

/// The column that best says who an employee is, for a chart's labels.
pub fn label_column(dataset: &Dataset) -> &'static str {
    if dataset.column(Role::Name).is_some() { "employee" } else { "id" }
}

/// `Apollo > Borealis`.
pub fn priority_order(projects: &[Column], order: &[usize]) -> String {
    joined(order.iter().map(|&project| &projects[project].header), " > ")
}

/// The projects in a sentence.
pub fn in_words(projects: &[Column]) -> String {
    listed(projects.iter().map(|project| shortened(&project.header, 30)), 6)
}
