//! `leaderboard` in SQL, for employees and for teams.

use super::employees::{join_employee, name};
use super::expression::{chain, decimal, fits, quotient_digits, rank_function, rounded_quotient};
use super::script::{Script, Steps};
use super::{Declined, Translate, count, optional_count, position};
use crate::query::spec::{Direction, Entrants, Leaderboard, Measure, Place, Standing};
use crate::store::Column;
use crate::text::joined;

impl Translate for Leaderboard {
    fn script(&self) -> Result<Script, Declined> {
        let field = &self.field;
        let mut script = Script { legend: field.legend(), ..Script::default() };
        self.add_steps(&mut script.steps, "")?;
        script.exact = "position, members, total, scored, rank, lower, others".into();
        script.order =
            format!("{}answer.rank NULLS LAST, position", if self.is_per_group() { "first_member, " } else { "" });

        let average = rounded_quotient("answer.total", &format!("(answer.scored * {})", field.scale().one()));
        if self.entrants == Entrants::Teams {
            script.shown = vec!["rank".into(), "label".into(), "members".into(), average];
            return Ok(script);
        }
        let (join, employee) = join_employee(&field.dataset);
        script.shown_joins = join;
        script.shown.extend(self.is_per_group().then(|| "label".to_owned()));
        script.shown.push("rank".into());
        script.shown.extend(employee);
        script.shown.extend(field.projects.iter().map(|project| field.shown_score(project)));
        let total = format!("IIF(answer.scored > 0, {}, NULL)", decimal("answer.total", field.scale()));
        script.shown.extend([total, average, rounded_quotient("100 * lower", "others")]);
        Ok(script)
    }

    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<Standing> {
        let (lower, others) = (count(row, 5)?, count(row, 6)?);
        Ok(Standing {
            position: position(row, 0)?,
            members: count(row, 1)?,
            total: row.get::<_, i64>(2)?.into(),
            scores: count(row, 3)?,
            place: optional_count(row, 4)?.map(|rank| Place { rank, lower, others }),
        })
    }
}

impl Leaderboard {
    fn is_per_group(&self) -> bool {
        self.field.group.is_some() && self.entrants == Entrants::Employees
    }

    /// Whether someone may have no score at all.
    fn may_be_unranked(&self) -> bool {
        self.field.projects.iter().all(|project| self.field.has_gaps(project))
    }

    /// Steps that end in `answer`; `prefix` starts every name.
    pub(super) fn add_steps(&self, steps: &mut Steps, prefix: &str) -> Result<(), Declined> {
        let field = &self.field;
        field.check_width()?;
        let is_teams = self.entrants == Entrants::Teams;
        let most_members = if is_teams { field.dataset.rows as i128 } else { 1 };
        let factor = |project: &Column| i128::from(project.scale.factor_to(field.scale()));
        fits(
            field.projects.iter().map(|project| project.spread.magnitude() * factor(project)).sum::<i128>()
                * most_members,
        )?;

        let priorities = field.projects.iter().filter(|_| self.measure == Measure::Priority);
        let [total, scored] = self.total_and_count();
        let sums = [total, scored]
            .into_iter()
            .zip(["total", "scored"])
            .map(|(sum, name)| if sum == name { sum } else { format!("{sum} AS {name}") });
        field.add_competitors(steps, prefix, priorities.map(|project| field.selected(project)).chain(sums));
        let mut entrants = format!("{prefix}competitors");
        if is_teams {
            let sums = "MIN(position) AS position, COUNT(*) AS members, SUM(total) AS total, SUM(scored) AS scored";
            steps.add(format!("{prefix}teams"), format!("SELECT label, {sums}\nFROM {entrants}\nGROUP BY label"));
            entrants = format!("{prefix}teams");
        }

        let keys = match self.measure {
            Measure::Priority => field.projects.iter().map(name).collect(),
            Measure::Average if is_teams || field.projects.iter().any(|project| field.has_gaps(project)) => {
                quotient_digits("total", "scored", field.projects.len() as i128 * most_members)?
            }
            // Where everyone has as many scores, averages sort as totals do.
            Measure::Average | Measure::Total => vec!["total".to_owned()],
        };
        self.add_ranking(steps, prefix, &entrants, &keys);
        Ok(())
    }

    /// The SQL for an employee's sum, in units of the field's scale, and number of scores.
    fn total_and_count(&self) -> [String; 2] {
        let field = &self.field;
        let gapped: Vec<&Column> = field.projects.iter().filter(|project| field.has_gaps(project)).collect();
        let complete = (field.projects.len() - gapped.len()).to_string();
        // The import stores both for all projects together.
        if field.projects.len() == field.dataset.projects().count() {
            let may_be_empty = field.projects.iter().all(|project| project.spread.missing > 0);
            let total = if may_be_empty { "COALESCE(total, 0)" } else { "total" };
            return [total.into(), if gapped.is_empty() { complete } else { "scored".into() }];
        }
        let term = |project: &Column| {
            let score =
                if project.spread.missing > 0 { format!("COALESCE({}, 0)", name(project)) } else { name(project) };
            match project.scale.factor_to(field.scale()) {
                1 => score,
                factor => format!("{score} * {factor}"),
            }
        };
        let present = gapped.iter().map(|project| format!("({} IS NOT NULL)", name(project)));
        [chain(field.projects.iter().map(term), " + "), chain([complete].into_iter().chain(present), " + ")]
    }

    fn add_ranking(&self, steps: &mut Steps, prefix: &str, entrants: &str, keys: &[String]) {
        let (direction, at_least, lower) = match self.direction {
            Direction::HighestFirst => ("DESC", ">=", "size - through"),
            Direction::LowestFirst => ("ASC", "<=", "place - 1"),
        };
        let only_ranked = if self.may_be_unranked() { "\nWHERE scored > 0" } else { "" };
        let mut contenders = entrants.to_owned();
        if let (Some(top), Some(key), None) = (self.cut.top, keys.first(), &self.field.group) {
            // Sorting is slow: first find the worst leading key that can make the top.
            let distinct = if self.cut.dense { "DISTINCT " } else { "" };
            let select = format!("SELECT {distinct}{key} AS worst\nFROM {entrants}{only_ranked}");
            steps.add(
                format!("{prefix}cutoff"),
                format!("{select}\nORDER BY worst {direction} NULLS LAST\nLIMIT 1 OFFSET {}", top - 1),
            );
            let worst = format!("(SELECT worst FROM {prefix}cutoff)");
            contenders = format!("{entrants}\nWHERE {key} {at_least} {worst} OR {worst} IS NULL");
        }

        let partition = joined(
            [self.is_per_group().then_some("label"), self.may_be_unranked().then_some("scored > 0")]
                .into_iter()
                .flatten(),
            ", ",
        );
        let partition = if partition.is_empty() { partition } else { format!("PARTITION BY {partition} ") };
        let order = joined(keys.iter().map(|key| format!("{key} {direction} NULLS LAST")), ", ");
        let label = if self.field.group.is_some() { "label, " } else { "" };
        let members = if self.entrants == Entrants::Teams { "members" } else { "1 AS members" };
        steps.add(
            format!("{prefix}ranked"),
            format!(
                "SELECT position, {label}{members}, total, scored,\n       {} OVER by_score AS number,\n       \
                 RANK() OVER by_score AS place,\n       COUNT(*) OVER by_score AS through\n\
                 FROM {contenders}\nWINDOW by_score AS ({partition}ORDER BY {order})",
                rank_function(self.cut)
            ),
        );

        let (sizes, join) = if self.is_per_group() {
            (
                format!(
                    "SELECT label, MIN(position) AS first_member, SUM(scored > 0) AS size\nFROM {entrants}\nGROUP BY label"
                ),
                " USING (label)",
            )
        } else {
            (format!("SELECT COUNT(*) AS size\nFROM {entrants}{only_ranked}"), "")
        };
        steps.add(format!("{prefix}sizes"), sizes);
        let if_ranked = |value: &str| {
            if self.may_be_unranked() { format!("IIF(scored > 0, {value}, NULL)") } else { value.to_owned() }
        };
        let top = self.cut.top.map(|top| format!("\nWHERE rank <= {top}")).unwrap_or_default();
        steps.add(
            format!("{prefix}answer"),
            format!(
                "SELECT *, {} AS rank, {} AS lower, size - 1 AS others\nFROM {prefix}ranked\nJOIN {prefix}sizes{join}{top}",
                if_ranked("number"),
                if_ranked(lower)
            ),
        );
    }
}
