//! Turns a sheet with a row per employee and project into one with a row per employee.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::own_rule::{OwnRule, Source};
use super::{refused, write_name};
use crate::error::{Result, problem_at};
use crate::import::Import;
use crate::import::layout::body;
use crate::import::values::{PercentWatch, Quantity, Spellings};
use crate::import::words::Words;
use crate::limits::MAX_COLUMNS;
use crate::number::{Decimal, Scale};
use crate::sheet::{Origin, Row};
use crate::store::{self, Column, Database, Dataset, NewDataset, Repeats, Role};
use crate::text::{counted, fold, grouped, quoted, single_spaced};

/// What one employee's rows say about them.
struct EmployeeRows {
    line: usize,
    id: String,
    name: String,
    attributes: Vec<String>,
}

/// One employee's rows for one project.
struct ScoreSum {
    line: usize,
    billionths: i128,
    scores: u32,
}

struct Pivot {
    origin: Origin,
    id: Option<usize>,
    names: Vec<usize>,
    project: usize,
    attributes: Vec<usize>,
    repeats: Option<Repeats>,

    employees: Vec<EmployeeRows>,
    employee_index: HashMap<String, usize>,
    projects: Vec<(String, PercentWatch)>,
    project_index: HashMap<String, usize>,
    pairs: HashMap<(u32, u32), ScoreSum>,
    /// For each attribute, whether it differs between one employee's rows.
    varies: Vec<bool>,
    repeated: usize,
}

pub fn import(import: &mut Import, score: usize, database: &Database, new: NewDataset) -> Result<Dataset> {
    let Import { grid, roles, notes, options, .. } = import;
    let attributes: Vec<usize> = roles.all(Role::Attribute).collect();
    let mut pivot = Pivot {
        origin: grid.origin.clone(),
        id: roles.find(Role::Id),
        names: roles.all(Role::Name).collect(),
        project: roles.find(Role::Project).unwrap_or_default(),
        varies: vec![false; attributes.len()],
        attributes,
        repeats: options.repeats,
        employees: Vec::new(),
        employee_index: HashMap::new(),
        projects: Vec::new(),
        project_index: HashMap::new(),
        pairs: HashMap::new(),
        repeated: 0,
    };
    let (quantity, mut rule) = (Quantity::of_scores(grid, score), OwnRule::new(grid));
    let is_chosen =
        |column| options.columns.iter().any(|choice| grid.column_named(&choice.header).ok() == Some(column));
    let beside =
        roles.all(Role::Attribute).filter(|&column| Words::OutOf.has(&grid.keys[column]) && !is_chosen(column));
    let mut sources: Vec<(Source, usize)> = beside.map(|column| (Source::MaximumColumn, column)).collect();
    sources.extend((quantity == Quantity::Mark).then_some((Source::Mark, score)));
    body::for_each(grid, roles, &[(score, quantity)], notes, |row, values| {
        sources.iter().try_for_each(|&(source, column)| rule.see(pivot.project(row)?, source, row, column))?;
        pivot.add(row, row.cell(score), values[0])
    })?;
    pivot.projects.iter().try_for_each(|(_, watch)| watch.check(&grid.origin, &grid.header(score)))?;
    if pivot.repeated > 0 {
        let rule = if pivot.repeats == Some(Repeats::Last) { "the last score counts" } else { "their average counts" };
        notes.info(format!(
            "  {} with the employee and project of an earlier one: {rule}",
            counted(pivot.repeated, "row")
        ));
    }

    // What differs between an employee's rows describes the score, not the employee.
    let (dropped, kept): (Vec<usize>, Vec<usize>) = (0..pivot.attributes.len()).partition(|&at| pivot.varies[at]);
    dropped.into_iter().for_each(|at| roles.unset(pivot.attributes[at]));
    let name_header =
        pivot.names.first().map(|&first| if pivot.names.len() > 1 { "name".into() } else { grid.header(first) });
    let labels = [(pivot.id.map(|id| grid.header(id)), Role::Id), (name_header, Role::Name)];
    let labels = labels.into_iter().filter_map(|(header, role)| Some((header?, role)));
    let attributes = kept.iter().map(|&at| (grid.header(pivot.attributes[at]), Role::Attribute));
    let projects = pivot.projects.iter().map(|(project, _)| (project.clone(), Role::Project));
    let mut columns = Column::list(labels.chain(attributes).chain(projects));
    rule.fill(&mut columns);
    for (at, column) in columns.iter_mut().filter(|column| !column.holds_numbers()).enumerate() {
        let texts = pivot.employees.iter().filter_map(|employee| pivot.texts(employee, &kept).nth(at));
        column.is_numeric = Spellings::of(texts).read_as_numbers(column.role);
    }
    store::scores::add(database, new, columns, |batcher, _| {
        for (index, employee) in (0..).zip(&pivot.employees) {
            pivot.texts(employee, &kept).for_each(|text| batcher.push_text(text));
            let score = |project| pivot.pairs.get(&(index, project)).and_then(ScoreSum::score);
            let scores: Vec<Option<Decimal>> = (0..pivot.projects.len() as u32).map(score).collect();
            let place = |project: usize| format!("{}, project {}", pivot.origin, quoted(&pivot.projects[project].0));
            batcher.push_scores(&scores).map_err(|refusal| refused(refusal, place))?;
        }
        Ok(())
    })
}

impl ScoreSum {
    fn score(&self) -> Option<Decimal> {
        let sum = Decimal::new(self.billionths, Scale::FINEST);
        if self.scores == 1 {
            Some(sum)
        } else {
            Decimal::quotient(sum, Decimal::whole(self.scores.into()), Scale::FINEST)
        }
    }
}

impl Pivot {
    fn texts<'e>(&self, employee: &'e EmployeeRows, kept: &[usize]) -> impl Iterator<Item = &'e str> {
        let labels = [self.id.map(|_| &employee.id), self.names.first().map(|_| &employee.name)];
        labels.into_iter().flatten().chain(kept.iter().map(|&at| &employee.attributes[at])).map(String::as_str)
    }

    fn add(&mut self, row: &Row, score_text: &str, score: Option<Decimal>) -> Result<()> {
        let (employee, project) = (self.employee(row)?, self.project(row)?);
        score.iter().for_each(|&score| self.projects[project].1.see(row.line, score_text, score));
        let new = ScoreSum {
            line: row.line,
            billionths: score.unwrap_or_default().billionths(),
            scores: score.is_some().into(),
        };
        match (self.pairs.entry((employee as u32, project as u32)), self.repeats) {
            (Entry::Vacant(vacant), _) => {
                vacant.insert(new);
                return Ok(());
            }
            (Entry::Occupied(first), None) => {
                let EmployeeRows { id, name, .. } = &self.employees[employee];
                let (who, project) =
                    (quoted(if name.is_empty() { id } else { name }), quoted(&self.projects[project].0));
                let what = format!(
                    "{who} already has a score for {project} on {} {}",
                    self.origin.line_word(),
                    first.get().line
                );
                let remedy =
                    "Add --repeats average or --repeats last. If these are two people, give the file an ID column.";
                return Err(problem_at(self.origin.line(row.line), what, remedy));
            }
            (Entry::Occupied(mut pair), Some(Repeats::Average)) => {
                pair.get_mut().billionths = pair.get().billionths.saturating_add(new.billionths);
                pair.get_mut().scores += new.scores;
            }
            (Entry::Occupied(mut pair), Some(Repeats::Last)) if score.is_some() => *pair.get_mut() = new,
            (Entry::Occupied(_), Some(_)) => {}
        }
        self.repeated += 1;
        Ok(())
    }

    fn employee(&mut self, row: &Row) -> Result<usize> {
        let (id, mut name) = (self.id.map_or("", |column| row.cell(column)), String::new());
        write_name(&mut name, row, &self.names);
        let key = if self.id.is_some() { id.to_owned() } else { fold(&name) };
        if key.is_empty() {
            let what =
                format!("the row has no {}, so its score is nobody's", if self.id.is_some() { "ID" } else { "name" });
            return Err(problem_at(
                self.origin.line(row.line),
                what,
                format!("Fill it in, or add --skip-row {}.", row.line),
            ));
        }
        let index = *self.employee_index.entry(key).or_insert(self.employees.len());
        if index == self.employees.len() {
            let attributes = vec![String::new(); self.attributes.len()];
            self.employees.push(EmployeeRows { line: row.line, id: id.to_owned(), name: String::new(), attributes });
        }
        let employee = &mut self.employees[index];
        if !agrees(&mut employee.name, &name) {
            let (first, line) = (quoted(&employee.name), format!("{} {}", self.origin.line_word(), employee.line));
            let what = format!("the ID {} is {} here, but {first} on {line}", quoted(id), quoted(&name));
            return Err(problem_at(self.origin.line(row.line), what, "Correct the ID or the name."));
        }
        for ((known, &column), varies) in employee.attributes.iter_mut().zip(&self.attributes).zip(&mut self.varies) {
            *varies = *varies || !agrees(known, row.cell(column));
        }
        Ok(index)
    }

    fn project(&mut self, row: &Row) -> Result<usize> {
        let project = row.cell(self.project);
        if project.is_empty() {
            let remedy = format!("Fill it in, or add --skip-row {}.", row.line);
            return Err(problem_at(self.origin.line(row.line), "the row names no project", remedy));
        }
        let index = *self.project_index.entry(fold(project)).or_insert(self.projects.len());
        if index + self.attributes.len() >= MAX_COLUMNS {
            let what = format!("more projects than the limit of {} columns", grouped(MAX_COLUMNS));
            return Err(problem_at(
                self.origin.line(row.line),
                what,
                "Check that the project column is the right one.",
            ));
        } else if index == self.projects.len() {
            self.projects.push((single_spaced(project), PercentWatch::default()));
        }
        Ok(index)
    }
}

/// Whether a cell fits what is known, which it fills in if that is still empty.
fn agrees(known: &mut String, text: &str) -> bool {
    if known.is_empty() {
        known.push_str(text);
    }
    text.is_empty() || known == text || fold(known) == fold(text)
}
