//! What every query on a score sheet starts and ends with.

use super::Declined;
use super::expression::{competing_rows, decimal, replaced};
use super::script::Steps;
use crate::query::spec::{Employees, Missing};
use crate::store::scores::{id_field, name_field};
use crate::store::{Column, Dataset, Kind};
use crate::text::quoted;

impl Employees {
    pub(super) fn check_width(&self) -> Result<(), Declined> {
        if self.dataset.fits_a_table() { Ok(()) } else { Err(Declined::TooManyColumns) }
    }

    /// Whether any score on this project is still missing after the rule for missing scores.
    pub(super) fn has_gaps(&self, project: &Column) -> bool {
        project.spread.missing > 0 && self.missing == Missing::Last
    }

    pub(super) fn reads_zeros(&self, project: &Column) -> bool {
        project.spread.missing > 0 && self.missing == Missing::Zero
    }

    /// A project's score, under the rule for missing ones.
    pub(super) fn score(&self, project: &Column) -> String {
        if self.reads_zeros(project) { format!("COALESCE({}, 0)", name(project)) } else { name(project) }
    }

    /// That score as an item of a `SELECT`, under the project's generated name.
    pub(super) fn selected(&self, project: &Column) -> String {
        if self.reads_zeros(project) { format!("{} AS {}", self.score(project), name(project)) } else { name(project) }
    }

    pub(super) fn shown_score(&self, project: &Column) -> String {
        decimal(&self.score(project), project.scale)
    }

    /// A row's group.
    pub(super) fn label(&self) -> Option<String> {
        self.group.as_ref().map(|group| replaced(&group.column.label(Kind::Scores), group.pairs()))
    }

    /// Adds the step `competitors`: `position`, `label` if there are groups, and these columns.
    pub(super) fn add_competitors(&self, steps: &mut Steps, prefix: &str, columns: impl IntoIterator<Item = String>) {
        let label = self.label().map(|label| format!("{label} AS label"));
        let columns: Vec<String> = ["position".to_owned()].into_iter().chain(label).chain(columns).collect();
        let rows = competing_rows(&self.dataset, &self.filters);
        steps.add_view(format!("{prefix}competitors"), format!("SELECT {}\nFROM {rows}", columns.join(", ")));
    }

    pub(super) fn legend(&self) -> Vec<String> {
        let unit = |project: &Column| match project.scale.one() {
            1 => String::new(),
            one => format!(", times {one}"),
        };
        let projects = self
            .projects
            .iter()
            .map(|project| format!("  {} is {}{}", name(project), quoted(&project.header), unit(project)));
        [format!("{} holds {}", self.dataset.table(), quoted(&self.dataset.name))].into_iter().chain(projects).collect()
    }
}

/// A project's generated name.
pub fn name(project: &Column) -> String {
    project.field(Kind::Scores)
}

/// Joins each row of `answer` to its employee, whose `id` and `employee` are these values.
pub fn join_employee(dataset: &Dataset) -> (String, [String; 2]) {
    (
        format!("\nJOIN {} USING (position)", dataset.table()),
        [id_field(dataset), name_field(dataset)].map(str::to_owned),
    )
}
