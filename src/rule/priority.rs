//! A priority order as the keys of an elimination.

use std::path::PathBuf;

use itertools::Itertools;

use super::options::{DirectionArg, Measure, RuleArgs};
use super::{Part, Rule, Slots, advice, words};
use crate::contest::{Context, Employees, Entry, Missing, MissingArg, OwnRows, PerArg, Projects, Read, in_words};
use crate::error::Result;
use crate::notes::Notes;
use crate::query::spec::Key;
use crate::store::{Column, Dataset};
use crate::text::{listed, quoted};

/// The options of a report that takes projects in turn.
#[derive(clap::Args, Debug)]
pub struct InTurnArgs {
    /// Take who competes, the projects and their directions from a rule file. Weights and scales have no part here
    #[arg(long, value_name = "FILE", help_heading = "How a score is made")]
    rule: Vec<PathBuf>,
    #[command(flatten)]
    missing: MissingArg,
    #[command(flatten)]
    direction: DirectionArg,
    /// Those above, over what a rule file states.
    #[arg(skip)]
    stated: Option<RuleArgs>,
    #[arg(skip)]
    dense: bool,
}

impl InTurnArgs {
    fn typed(&self) -> RuleArgs {
        RuleArgs {
            rule: self.rule.clone(),
            missing: self.missing,
            direction: self.direction.clone(),
            ..RuleArgs::default()
        }
    }

    pub fn slots<'a>(&'a mut self, report: &'static str, per: &'a mut PerArg) -> Slots<'a> {
        let typed = self.typed();
        Slots {
            report,
            top: None,
            dense: Some(&mut self.dense),
            per: Some(per),
            rule: self.stated.get_or_insert(typed),
        }
    }

    /// `named` are the `PROJECT` arguments.
    pub fn order(&self, dataset: &Dataset, named: &[String], notes: &mut Notes) -> Result<InTurn> {
        let args = self.stated.clone().unwrap_or_else(|| self.typed());
        let projects = Projects::of(dataset);
        let has_a_score = args.file.as_ref().is_some_and(|file| file.get("score").is_some());
        let mut order = InTurn { names: args.project.clone(), turned: Vec::new(), missing: args.missing.rule() };
        if has_a_score {
            let rule = Rule::of_projects(dataset, &[], None, &RuleArgs { project: Vec::new(), ..args.clone() }, notes)?;
            let reads = rule.score.counted().chain([&rule.score].into_iter().filter(|score| score.inner().is_empty()));
            let (columns, formulas): (Vec<&Part>, Vec<&Part>) =
                reads.flat_map(Part::counted_marks).partition(|part| part.column().is_some());
            if !formulas.is_empty() && named.is_empty() {
                let names = listed(formulas.iter().map(|part| quoted(&part.name)), 6);
                notes.warn_with_advice(
                    &format!("only columns are taken in turn, and so not {names}."),
                    "leaderboard --lowest takes the whole rule.",
                );
            }
            order
                .turned
                .extend(columns.iter().filter(|part| part.is_lower_better()).filter_map(|part| part.column()).cloned());
            if order.names.is_empty() {
                order.names.extend(columns.iter().map(|part| part.name.clone()).unique());
            }
        }
        let falling = args.range.iter().filter(|(_, ends)| ends.fall()).map(|(name, _)| name);
        for name in args.direction.lower_better.iter().chain(falling) {
            match projects.one(name) {
                Err(_) if has_a_score => {}
                column => order.turned.push(column?.clone()),
            }
        }
        order.turned = order.turned.into_iter().unique_by(|column| column.header.clone()).collect();
        Ok(if named.is_empty() { order } else { InTurn { names: named.into(), ..order } })
    }
}

pub struct InTurn {
    /// With none, all projects are meant.
    pub names: Vec<String>,
    turned: Vec<Column>,
    missing: Missing,
}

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
        InTurn { turned, missing, .. }: InTurn,
    ) -> Result<Self> {
        let turned = turned.into_iter().filter(|column| projects.contains(column)).collect_vec();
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
