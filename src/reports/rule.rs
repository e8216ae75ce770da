//! The rule in force, as the lines of a rule file.

use super::Report;
use crate::contest::{Context, CutArgs, PerArg};
use crate::error::Result;
use crate::rule::file::{self, Setting};
use crate::rule::{MeasureArg, Rule, RuleArgs, Scoring, Slots};
use crate::store::{Dataset, Kind};
use crate::table::{Style, Table, cells};
use crate::text::{counted, quoted};

#[derive(clap::Args, Debug)]
pub struct RuleInForce {
    /// The projects that count, by header or by position from 1 (default: all, or all with a weight)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    #[command(flatten)]
    measure: MeasureArg,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    per: PerArg,
    #[command(flatten)]
    rule: RuleArgs,
}

impl Report for RuleInForce {
    const KINDS: &[Kind] = &[Kind::Scores];

    fn slots(&mut self) -> Option<Slots<'_>> {
        Some(Slots {
            report: "rule",
            top: Some(&mut self.cut.top),
            dense: Some(&mut self.cut.dense),
            per: Some(&mut self.per),
            rule: &mut self.rule,
        })
    }

    /// A row for each line.
    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        let rule = Rule::of(dataset, &self.projects, self.measure.by, &self.rule, &mut context.notes)?;
        let per = self.per.of(context, dataset)?;
        let rule = rule.behind(dataset)?.unwrap_or(rule);
        if let Some(result) = &rule.works_out {
            dataset.workings.caveats.iter().for_each(|caveat| context.notes.warn(caveat));
            let differences = rule.differences(&mut context.aside(), dataset, per.group())?;
            if differences > 0 && dataset.workings.doubt.is_none() {
                let rows = counted(differences, "row");
                context
                    .notes
                    .warn(format!("this rule gives {rows} another score or rank than {} has.", quoted(result)));
            }
        }
        // A rule that cannot rank this sheet is not printed as if it could.
        let scoring = Scoring::of_sheet(context, dataset, per.group(), rule)?;
        let others = [
            Setting::list("where", context.terms.conditions).map(|conditions| conditions.meaning("who competes")),
            per.group().map(|group| Setting::text("per", &group.header).meaning("each value is ranked apart")),
            self.cut.top.as_ref().map(|top| Setting::text("top", top)),
            Setting::flag("dense", self.cut.dense),
            scoring
                .employees
                .repeats
                .map(|repeats| Setting::text("repeats", repeats).meaning("how one person's rows combine")),
        ];
        let mut table = Table::new("Rule").with(Style::Text, ["line"]);
        file::write(&scoring.rule, others.into_iter().flatten().collect())
            .into_iter()
            .for_each(|line| table.push(cells![line]));
        Ok(table)
    }
}
