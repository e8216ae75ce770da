//! Whether the least productive employee depends on the order of the projects.

use super::employees::{self, Directory, MissingArg, Projects, in_words, label_column, priority_order};
use super::{Outcome, Report, Run};
use crate::error::{Result, problem};
use crate::number::{Decimal, Scale};
use crate::query::spec::{self, Share};
use crate::store::{Dataset, Kind};
use crate::table::{Style, Table, cells};
use crate::text::counted;

const MOST_PROJECTS: usize = 8;

#[derive(clap::Args, Debug)]
pub struct Sensitivity {
    /// Up to 8 projects, by header or by position from 1 (default: all)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    #[command(flatten)]
    missing: MissingArg,
}

impl Report for Sensitivity {
    const KIND: Kind = Kind::Scores;

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome> {
        let projects = Projects::of(&dataset).named(&self.projects)?;
        if projects.len() > MOST_PROJECTS {
            let what = format!(
                "sensitivity tries every ordering of up to {MOST_PROJECTS} projects, and here are {}",
                projects.len()
            );
            return Err(problem(what, "Name the ones that matter after the report's name."));
        }
        let all: usize = (1..=projects.len()).product();
        let field = employees::field(run, dataset, projects, self.missing.missing, None, run.conditions)?;
        let spec = spec::Sensitivity { field: field.employees };
        let projects = &spec.field.projects;
        let mut table = Table::new("Sensitivity to the priority order")
            .with(Style::Text, ["id", "employee"])
            .with(Style::Exact, ["orderings"])
            .with(Style::Derived, ["share"])
            .with(Style::Text, ["example"])
            .charting("Share of orderings, in percent", label_column(&spec.field.dataset), &["share"]);
        let orderings = format!("{} of {}", counted(all, "ordering"), in_words(projects));
        table.rule = Some(format!(
            "{}: the least productive under {orderings}; a full tie goes to the first in the file.",
            field.words
        ));
        let database = run.database;
        run.report(&spec, table, |shares, _| {
            let mut directory = Directory::new(database, &spec.field, &[])?;
            let row = |Share { position, orderings, example }| {
                let employee = directory.employee(position)?;
                let share = Decimal::quotient(
                    Decimal::whole(100 * orderings as i128),
                    Decimal::whole(all as i128),
                    Scale::DERIVED,
                );
                Ok(cells![employee.id, employee.name, orderings, share, priority_order(projects, &example)])
            };
            shares.into_iter().map(row).collect()
        })
    }
}
