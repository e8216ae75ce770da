//! `sensitivity` in SQL. Orderings grow a project at a time; those that have used the same
//! projects and left the same employees are counted together from then on.

use super::employees::{join_employee, name};
use super::expression::{chain, choice, rounded_quotient};
use super::script::{Script, Steps};
use super::{Declined, Translate, count, position};
use crate::query::spec::{Sensitivity, Share};
use crate::store::Column;
use crate::store::quote::literal;
use crate::text::joined;

/// How many of the lowest scorers everyone else is measured against.
const BENCHMARKS: usize = 16;

impl Translate for Sensitivity {
    fn script(&self) -> Result<Script, Declined> {
        let (field, projects) = (&self.field, self.field.projects.len());
        let mut script = Script { legend: field.legend(), ..Script::default() };
        let steps = &mut script.steps;
        self.add_contenders(steps);
        steps.add_values("projects", "number, bit", (0..projects).map(|at| format!("{}, {}", at + 1, 1 << at)));
        steps.add("left_0", "SELECT 0 AS used, position, 1 AS orderings, '' AS example\nFROM contenders");
        let score = choice("number", field.projects.iter().map(name));
        for step in 1..=projects {
            steps.add(
                format!("tried_{step}"),
                format!(
                    "SELECT used | bit AS now_used, position, orderings, example || number AS start,\n       \
                     RANK() OVER (PARTITION BY example, number ORDER BY {score}) AS rank\n\
                     FROM left_{}\nJOIN contenders USING (position)\nJOIN projects ON used & bit = 0",
                    step - 1
                ),
            );
            let select = "SELECT now_used AS used, position, SUM(orderings) AS orderings, MIN(start) AS example";
            steps.add(
                format!("left_{step}"),
                format!("{select}\nFROM tried_{step}\nWHERE rank = 1\nGROUP BY now_used, position"),
            );
        }
        steps.add("answer", format!("SELECT position, orderings, example\nFROM left_{projects}"));
        script.exact = "position, orderings, example".into();
        script.order = "answer.orderings DESC, position".into();

        let (join, employee) = join_employee(&field.dataset);
        let header_at = |step| {
            choice(
                &format!("0 + substr(example, {step}, 1)"),
                field.projects.iter().map(|project| literal(&project.header)),
            )
        };
        let share = rounded_quotient("100 * orderings", "SUM(orderings) OVER ()");
        script.shown = employee
            .into_iter()
            .chain(["orderings".into(), share, chain((1..=projects).map(header_at), " || ' > ' || ")])
            .collect();
        script.shown_joins = join;
        Ok(script)
    }

    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<Share> {
        let example = row.get::<_, String>(2)?.bytes().map(|digit| usize::from(digit.wrapping_sub(b'1'))).collect();
        Ok(Share { position: position(row, 0)?, orderings: count(row, 1)?, example })
    }
}

impl Sensitivity {
    /// Leaves out who no ordering can name: those with no project's minimum, those whom one of
    /// the lowest scorers is below or level with throughout, and all but the first of equals.
    fn add_contenders(&self, steps: &mut Steps) {
        let field = &self.field;
        let names: Vec<String> = field.projects.iter().map(name).collect();
        let all = names.join(", ");
        // One more than the maximum sorts as a missing score does, and can be compared.
        let filled = |project: &Column| match project.spread.maximum.unwrap_or(0) + 1 {
            above_all if field.has_gaps(project) => format!("COALESCE({0}, {above_all}) AS {0}", name(project)),
            _ => field.selected(project),
        };
        field.add_competitors(steps, "", field.projects.iter().map(filled));
        let at_minimum =
            joined(names.iter().map(|name| format!("{name} = (SELECT MIN({name}) FROM competitors)")), "\n   OR ");
        steps.add("starters", format!("SELECT *\nFROM competitors\nWHERE {at_minimum}"));
        steps.add(
            "benchmarks",
            format!("SELECT *\nFROM starters\nORDER BY {}, position\nLIMIT {BENCHMARKS}", names.join(" + ")),
        );
        let at_most = joined(names.iter().map(|name| format!("low.{name} <= starters.{name}")), " AND ");
        let differs = joined(names.iter().map(|name| format!("low.{name} < starters.{name}")), " OR ");
        steps.add(
            "contenders",
            format!(
                "SELECT MIN(position) AS position, {all}\nFROM starters\nWHERE NOT EXISTS (\n  SELECT 1 FROM benchmarks AS low\n  \
                 WHERE {at_most}\n    AND (low.position < starters.position OR {differs})\n)\nGROUP BY {all}"
            ),
        );
    }
}
