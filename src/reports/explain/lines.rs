//! A line for each part: what it is, what it adds, and what it would have to be.

use super::rise::{self, Rise};
use super::standing::Standing;
use crate::error::Result;
use crate::publish::Audience;
use crate::query::spec::{Direction, Expr, Question, Ranking, Test};
use crate::reports::layout::Layout;
use crate::rule::{Part, Rule, Scoring, Shares};
use crate::table::Style;

/// Columns of a ranking that has a row for each person and part.
pub struct Lines<'s> {
    scoring: &'s Scoring,
    parts: Vec<&'s Part>,
    /// The part's number among the lines, from 1.
    pub turn: Expr,
    value: Expr,
    shares: Shares,
    rises: Vec<Rise>,
    /// Whether the score would reach the goal, if the line's part had the value that it needs.
    reaches_the_goal: Test,
}

/// Every part inside the score, or the score itself if it has none.
pub fn parts(rule: &Rule) -> Vec<&Part> {
    rule.score.all().into_iter().skip(usize::from(!rule.score.inner().is_empty())).collect()
}

impl<'s> Lines<'s> {
    pub fn of(scoring: &'s Scoring, standing: &Standing, ranking: &mut Ranking) -> Result<Self> {
        let parts = parts(&scoring.rule);
        let shares = scoring.shares(ranking, standing.goal.clone());
        let (turn, []) = ranking.repeat([], vec![[]; parts.len()]);
        let value = ranking.define("typed", turn.choosing(parts.iter().map(|part| scoring.shown(part)), Expr::Missing));
        let rises = parts
            .iter()
            .enumerate()
            .map(|(key, part)| rise::of(scoring, part, key, shares[part].needed.clone()))
            .collect();
        let mut reaches_the_goal = standing.wins_the_tie.clone();
        if !scoring.is_straight() && scoring.rule.rows.is_none() {
            let needed = ranking
                .store("needed", turn.choosing(parts.iter().map(|part| shares[part].needed.clone()), Expr::Missing));
            let line_of = |part: &Part| Expr::number(part.number + 1 - parts[0].number);
            let score = scoring
                .score_with(ranking, &|part, own| turn.clone().is(line_of(part)).then_else(needed.clone(), own))?;
            let goal = standing.goal.clone();
            let is_enough = if scoring.rule.direction() == Direction::HighestFirst {
                score.reaches(goal)
            } else {
                goal.reaches(score)
            };
            reaches_the_goal = reaches_the_goal.and(is_enough);
        }
        Ok(Self { scoring, parts, turn, value, shares, rises, reaches_the_goal })
    }

    fn of_each(&self, value: impl Fn(usize, &Part) -> Expr) -> Expr {
        self.turn.choosing(self.parts.iter().enumerate().map(|(key, part)| value(key, part)), Expr::Missing)
    }

    fn holds(&self, test: impl Fn(usize, &Part) -> Test) -> Test {
        self.of_each(|key, part| test(key, part).as_number()).is(Expr::whole(1))
    }

    fn text(&self, text: impl Fn(&Part) -> &str) -> Expr {
        self.turn.choosing(self.parts.iter().map(|part| Expr::text(text(part))), Expr::text(""))
    }

    pub fn add_columns(&self, layout: &mut Layout, audience: Audience, is_one_person: bool) {
        let Scoring { rule, employees, rank, .. } = self.scoring;
        let is_nested = rule.score.inner().iter().any(|part| !part.inner().is_empty());
        let may_leave_out =
            rule.score.all().iter().any(|part| part.keep().is_some()) || !employees.dataset.excused.is_empty();
        let all = rule.score.all();
        let parent_of =
            |part: &Part| all[1..].iter().find(|parent| parent.inner().iter().any(|inner| inner.number == part.number));
        let parent = self.turn.choosing(
            self.parts.iter().map(|part| Expr::text(parent_of(part).map_or("", |parent| &parent.name))),
            Expr::text(""),
        );
        let project = layout.add("project", Style::Text, self.text(|part| &part.name));
        if audience.only_reads() && is_nested {
            layout.add("parent", Style::Text, parent.clone());
        }
        let are_columns = self.parts.iter().all(|part| part.column().is_some());
        layout.add("value", if are_columns { employees.style(audience) } else { Style::Derived }, self.value.clone());
        if audience.only_reads() && may_leave_out {
            layout.add("counted", Style::Text, self.counted());
        }
        layout.add("median", Style::Derived, self.of_each(|key, _| Expr::Tallied(key, Question::Median.into())));
        layout.add("project_rank", Style::Exact, self.of_each(|key, _| Expr::Tallied(key, Question::Rank.into())));
        let has_share = rank.eligible.clone().and(self.value.clone().present());
        layout.add(
            "weight",
            Style::Derived,
            has_share.clone().then(self.of_each(|_, part| self.shares[part].percent.clone())),
        );
        layout.heading("weight", "Weight, %");
        let points = layout.add(
            "points",
            Style::Derived,
            has_share.then(self.of_each(|_, part| self.shares[part].points.clone())),
        );
        if is_one_person {
            layout.chart("Points from each project", project, &[points]);
        }
        if audience.only_reads() {
            let is_reachable =
                self.holds(|key, _| self.rises[key].is_safely_possible.clone()).and(self.reaches_the_goal.clone());
            layout.add(
                "to_rise",
                Style::Exact,
                is_reachable.then(self.of_each(|key, _| self.rises[key].safe_value.clone())),
            );
            return;
        }
        let to_rise = self.of_each(|key, _| self.rises[key].value.clone());
        let is_reachable = self.holds(|key, _| self.rises[key].is_possible.clone()).and(self.reaches_the_goal.clone());
        layout.add("to_rise", Style::Derived, to_rise.clone());
        layout.add_last("parent", parent);
        layout.add_last("counted", self.counted());
        let cases = vec![(!to_rise.present(), Expr::text("")), (is_reachable, Expr::text("yes"))];
        layout.add_last("reachable", Expr::When(cases, Expr::text("no").into()));
    }

    fn counted(&self) -> Expr {
        let is_missing = !self.value.clone().present();
        let cases = [
            (is_missing.clone().and(self.holds(|_, part| self.shares[part].is_excused.clone())), "excused"),
            (is_missing, "missing"),
            (self.holds(|_, part| self.shares[part].is_counted.clone()), "yes"),
        ];
        Expr::When(cases.map(|(test, word)| (test, Expr::text(word))).into(), Expr::text("dropped").into())
    }
}
