//! Why one person stands where they do, and what it would have taken. It names no one else.

mod rise;
mod standing;

use super::Report;
use super::layout::Layout;
use crate::contest::{Context, Grouping, PerArg};
use crate::error::{Result, problem};
use crate::publish::{Audience, Named};
use crate::query::spec::{Expr, Key, Query, Question, Tally, Test};
use crate::rule::{MeasureArg, Part, Rule, RuleArgs, Scoring, Slots};
use crate::store::{Dataset, Kind};
use crate::table::{Style, Table};
use crate::text::{flag, quoted};
use standing::Standing;

#[derive(clap::Args, Debug)]
pub struct Explain {
    /// An employee's ID or name
    #[arg(value_name = "WHO")]
    who: String,
    /// The projects that count, by header or by position from 1 (default: all, or all with a weight)
    #[arg(value_name = "PROJECT")]
    projects: Vec<String>,
    /// Say what it would take to reach this rank (default: the next better score)
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    target: Option<u32>,
    #[command(flatten)]
    measure: MeasureArg,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
    #[command(flatten)]
    per: PerArg,
    /// Taken and ignored, as it was released.
    #[arg(long, hide = true)]
    top: Option<String>,
    #[command(flatten)]
    rule: RuleArgs,
}

impl Report for Explain {
    const KINDS: &[Kind] = &[Kind::Scores];

    fn slots(&mut self) -> Option<Slots<'_>> {
        Some(Slots { report: "explain", top: None, dense: Some(&mut self.dense), rule: &mut self.rule })
    }

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        let rule = Rule::of(dataset, &self.projects, self.measure.by, &self.rule, &mut context.notes)?;
        let per = self.per.of(context, dataset)?;
        let scoring = Scoring::of_sheet(context, dataset, per.group(), rule)?;
        let employees = &scoring.employees;
        let subject = Subject::find(context, &scoring, &self.who, per.group())?;
        let parts = &scoring.rule.score.all()[1..];

        let mut ranking = employees.ranking.clone();
        let standing = Standing::of(&scoring, &mut ranking, &Vec::from_iter(per.label()), self);
        let keys = parts.iter().map(|part| rise::tally_key(&scoring, part)).collect();
        ranking.tally(Tally { label: per.label().unwrap_or(Expr::text("")), keys });
        ranking.keep(subject.is_theirs);
        let shares = scoring.shares(&mut ranking, standing.goal.clone());
        let (turn, []) = ranking.repeat([], vec![[]; parts.len()]);
        let of_each = |value: &dyn Fn(usize, &Part) -> Expr| {
            turn.choosing(parts.iter().enumerate().map(|(key, part)| value(key, part)), Expr::Missing)
        };
        let value = ranking.define("typed", of_each(&|_, part| scoring.shown(part)));
        let has_share = scoring.rank.eligible.clone().and(value.clone().present());

        let mut layout = Layout::new(
            &format!("Why {} stands here", subject.name),
            format!("{}{per}: {}; ties share a rank.", employees.words, scoring.words),
        );
        let audience = context.presentation.audience;
        if !audience.only_reads() {
            layout.add_employee(employees);
            layout.add("rank", Style::Exact, standing.rank.clone());
            layout.add("score", Style::Derived, standing.score.clone());
        }
        layout.show(employees.shown.clone());
        let names = turn.choosing(parts.iter().map(|part| Expr::text(&part.name)), Expr::text(""));
        let project = layout.add("project", Style::Text, names);
        layout.add("value", employees.style(audience), value);
        layout.add("median", Style::Derived, of_each(&|key, _| Expr::Tallied(key, Question::Median.into())));
        layout.add("project_rank", Style::Exact, of_each(&|key, _| Expr::Tallied(key, Question::Rank.into())));
        layout.add("weight", Style::Derived, has_share.clone().then(of_each(&|_, part| shares[part].percent.clone())));
        let points =
            layout.add("points", Style::Derived, has_share.then(of_each(&|_, part| shares[part].points.clone())));
        let to_rise = of_each(&|key, part| rise::unscaled(&scoring, part, key, shares[part].needed.clone()));
        layout.add("to_rise", Style::Derived, to_rise);
        layout.heading("weight", "Weight, %");
        layout.chart("Points from each project", project, &[points]);
        let sentence = (audience != Audience::Programs).then(|| standing.sentence(&mut layout));
        let (mut table, asides) = layout.fill_with_asides(context, ranking, vec![Key::lowest(turn.clone())])?;
        table.lead = sentence.map(|sentence| sentence.about(&subject.name, &asides, self.target, &scoring));
        Ok(table)
    }
}

/// The person who was asked about.
struct Subject {
    is_theirs: Test,
    name: String,
}

impl Subject {
    fn find(context: &mut Context, scoring: &Scoring, who: &str, per: Option<&Grouping>) -> Result<Self> {
        let employees = &scoring.employees;
        let mut theirs = employees.ranking.clone();
        theirs.keep(employees.find(context, who)?.ok_or_else(|| employees.not_found(context, who))?);
        let group = per.map_or(Expr::text(""), |group| group.label.clone());
        let found = context.ask(&Query::of(theirs, [Expr::Position, group, employees.id(), employees.name()]))?;
        let [positions, groups, ids, names] = found.fields();
        if let Some(per) = per.filter(|_| found.rows().len() > 1) {
            let remedy = format!("Choose one with {}.", flag("--where", &format!("{}={}", per.header, groups.text(0))));
            return Err(problem(format!("{} is ranked in each of several groups", quoted(who)), remedy));
        }
        let named = Named { id: ids.text(0).into(), name: names.text(0).into() };
        let usual = if named.name.is_empty() { format!("Employee {}", named.id) } else { named.name.clone() };
        Ok(Self {
            is_theirs: Expr::Position.is(Expr::number(positions.count(0))),
            name: context.presentation.pseudonym(&named).unwrap_or(usual),
        })
    }
}
