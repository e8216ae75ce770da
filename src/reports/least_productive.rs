//! Who is lowest on the first project, then the next, and so on.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use indicatif::ProgressBar;

use super::employees::{self, Directory, MissingArg, Projects, in_words, priority_order};
use super::{Outcome, Report, Run};
use crate::error::{Result, problem_at};
use crate::notes::Notes;
use crate::number::Decimal;
use crate::query::spec::{Detail, Elimination, Survivor};
use crate::sheet::{Delimiter, Dialect, Row, Sheet};
use crate::store::{Database, Dataset, Kind};
use crate::table::{Cell, Style, Table, cells};
use crate::text::{counted, joined};

#[derive(clap::Args, Debug)]
pub struct LeastProductive {
    /// Projects in order of priority, by header or by position from 1 (default: all)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// Answer many queries: one a line, projects separated by commas
    #[arg(long, value_name = "FILE", conflicts_with = "projects")]
    queries: Option<PathBuf>,
    /// Who to list when several are equal on every project
    #[arg(long, value_enum, default_value_t)]
    ties: Ties,
    /// Answer within each value of a column, such as a department
    #[arg(long, value_name = "COLUMN")]
    per: Option<String>,
    /// Show the elimination, a row per step, in place of the answer
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    missing: MissingArg,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default)]
enum Ties {
    /// The first in the file
    #[default]
    First,
    /// A row for each
    All,
}

impl Report for LeastProductive {
    const KIND: Kind = Kind::Scores;

    fn reads(&self) -> Option<&Path> {
        self.queries.as_deref()
    }

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome> {
        let projects = Projects::of(&dataset);
        let mut queries = match &self.queries {
            Some(path) => read_queries(path, &projects)?,
            None => vec![projects.slots(&self.projects)?],
        };
        let used: Vec<usize> = queries.iter().flatten().copied().collect::<BTreeSet<_>>().into_iter().collect();
        queries.iter_mut().flatten().for_each(|slot| *slot = used.partition_point(|other| other < slot));
        let used = projects.columns(used);
        let order = match queries.as_slice() {
            [only] => in_words(&only.iter().map(|&project| used[project].clone()).collect::<Vec<_>>()),
            _ => "each query's projects".into(),
        };
        let field = employees::field(run, dataset, used, self.missing.missing, self.per.as_deref(), run.conditions)?;
        let (detail, on_a_tie) = match (self.explain, self.ties) {
            (true, _) => (Detail::EachStep, "until one is left"),
            (false, Ties::First) => (Detail::FirstInFile, "then first in the file"),
            (false, Ties::All) => (Detail::AllTied, "with all who tie"),
        };
        let spec = Elimination { field: field.employees, queries, detail };

        let group = spec.field.group.as_ref();
        let table =
            Table::new("Least productive").with(Style::Text, ["query"]).with(Style::Text, group.map(|_| "group"));
        let mut table = if self.explain {
            table
                .with(Style::Exact, ["step"])
                .with(Style::Text, ["project"])
                .with(Style::Exact, ["minimum", "remaining"])
        } else {
            table.with(Style::Text, ["id", "employee", "scores", "decided_by"]).with(Style::Exact, ["tied"])
        };
        let per = group.map(|group| format!(" per {}", group.column.header)).unwrap_or_default();
        table.rule = Some(format!("{}{per}: lowest on {order} in turn, {on_a_tie}.", field.words));
        let database = run.database;
        run.report(&spec, table, |survivors, notes| rows(database, &spec, &survivors, notes))
    }
}

fn rows(database: &Database, spec: &Elimination, survivors: &[Survivor], notes: &mut Notes) -> Result<Vec<Vec<Cell>>> {
    let projects = &spec.field.projects;
    let mut directory = Directory::new(database, &spec.field, projects)?;
    let (mut rows, mut scoreless) = (Vec::new(), 0);
    for survivor in survivors {
        let (query, employee) = (&spec.queries[survivor.query], directory.employee(survivor.position)?);
        let project = survivor.step.and_then(|step| query.get(step - 1).copied());
        let header = project.map_or("file order", |project| &projects[project].header);
        scoreless += usize::from(query.iter().all(|&project| employee.scores[project].is_none()));
        let mut row = cells![priority_order(projects, query)];
        row.extend(spec.field.group.as_ref().map(|_| employee.group.into()));
        if spec.detail == Detail::EachStep {
            row.extend(cells![survivor.step, header, project.and_then(|project| employee.scores[project])]);
        } else {
            let spelled = |score: Option<Decimal>| score.map_or("missing".into(), |score| score.to_string());
            let scores = joined(query.iter().map(|&project| spelled(employee.scores[project])), ", ");
            row.extend(cells![employee.id, employee.name, scores, header]);
        }
        row.push(survivor.remaining.into());
        rows.push(row);
    }
    let tied = survivors.iter().filter(|survivor| survivor.step.is_none()).count();
    if tied > 0 && spec.detail == Detail::FirstInFile {
        notes.warn(format!(
            "file order alone decided {}, as several are equal on every project. --ties all lists them.",
            counted(tied, "answer")
        ));
    }
    if scoreless > 0 {
        notes.warn(
            "where nobody has a score on any project of a query, the employee named is not shown to be the lowest.",
        );
    }
    Ok(rows)
}

fn read_queries(path: &Path, projects: &Projects) -> Result<Vec<Vec<usize>>> {
    let dialect = Dialect { delimiter: Some(Delimiter::COMMA), ..Dialect::default() };
    let mut sheet = Sheet::open(path, &dialect, &ProgressBar::hidden())?;
    let (mut queries, mut row) = (Vec::new(), Row::default());
    while sheet.read(&mut row)? {
        let mut names: Vec<&str> = row.filled().map(|(_, name)| name).collect();
        // Spreadsheets save with other separators, and reports write a query with ">".
        if let [only] = names[..]
            && projects.find(only).is_none()
            && only.contains(char::is_alphanumeric)
        {
            names = only.split([';', '\t', '|', '>']).map(str::trim).filter(|name| !name.is_empty()).collect();
        }
        queries.push(projects.slots(&names).map_err(|error| error.context(sheet.origin.line(row.line)))?);
    }
    if queries.is_empty() {
        return Err(problem_at(
            &sheet.origin,
            "the file has no queries",
            "Write one a line, with commas between its projects.",
        ));
    }
    Ok(queries)
}
