//! Whether the least productive employee depends on the order of the projects.

use super::Report;
use super::layout::Layout;
use crate::contest::{Context, Entry, PerArg, Projects, in_words};
use crate::error::{Result, problem};
use crate::query::spec::{self, Expr, Key, Name, Step};
use crate::rule::{InTurnArgs, Slots, WorstFirst};
use crate::store::{Dataset, Kind};
use crate::table::{Cell, Style, Table};
use crate::text::counted;

const MOST_PROJECTS: usize = 8;

#[derive(clap::Args, Debug)]
pub struct Sensitivity {
    /// Up to 8 projects, by header or by position from 1 (default: all)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    #[command(flatten)]
    in_turn: InTurnArgs,
    /// A rule file's.
    #[arg(skip)]
    per: PerArg,
}

impl Report for Sensitivity {
    const KINDS: &[Kind] = &[Kind::Scores];

    fn slots(&mut self) -> Option<Slots<'_>> {
        Some(self.in_turn.slots("sensitivity", &mut self.per))
    }

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        if let Some(column) = &self.per.per {
            context.notes.warn(format!("everyone is compared here, though the rule ranks within each {column}."));
        }
        let order = self.in_turn.order(dataset, &self.projects, &mut context.notes)?;
        let projects = Projects::of(dataset).named(&order.names)?;
        if projects.len() > MOST_PROJECTS {
            let what = format!(
                "sensitivity tries every ordering of up to {MOST_PROJECTS} projects, and here are {}",
                projects.len()
            );
            return Err(problem(what, "Name the ones that matter after the report's name."));
        }
        let all: usize = (1..=projects.len()).product();
        let entry = Entry { dataset, conditions: context.terms.conditions, group: None };
        let WorstFirst { employees, keys, turned } = WorstFirst::of(context, entry, &projects, order)?;
        let orderings = Name::new("orderings");
        let example = Name::new("example");
        let mut ranking = employees.ranking.clone();
        let tied = Name::new("by_file_order");
        ranking.steps.push(Step::TryOrderings(spec::Sensitivity {
            keys,
            labels: projects.iter().map(|project| project.header.clone()).collect(),
            orderings,
            example,
            tied,
        }));
        let tried = format!("{} of {}", counted(all, "ordering"), in_words(&projects));
        let rule = format!(
            "{}: the least productive under {tried}; a full tie goes to the first in the file{turned}.",
            employees.words
        );
        let mut layout = Layout::new("Sensitivity to the priority order", rule);
        layout.subtitle(format!("{}: who comes last under each of {tried}.", employees.field.words("")));
        let who = layout.add_employee(&employees);
        layout.add("orderings", Style::Exact, orderings.into());
        let share = layout.add("share", Style::Derived, Expr::whole(100) * orderings.into() / Expr::number(all));
        layout.add("example", Style::Text, example.into());
        let tied = layout.add("by_file_order", Style::Exact, tied.into());
        layout.heading("share", "Share, %");
        layout.heading("example", "One such ordering");
        layout.chart("Share of orderings, in percent", who, &[share]);
        let mut table = layout.fill(context, ranking, vec![Key::highest(orderings.into())])?;
        let count = table[tied].iter().filter(|orderings| *orderings != Cell::from(0_i64)).count();
        table.columns[tied.index()].is_a_detail = count == 0;
        if count > 0 {
            let named = context.presentation.counted(count, "employee");
            context.notes.warn_with_advice(
                &format!("file order alone named {named}, as others have just the same scores."),
                "The report least-productive lists them with --ties all.",
            );
        }
        Ok(table)
    }
}
