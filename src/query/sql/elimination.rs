//! `least-productive` in SQL: rank the different rows of scores, then see at which step each
//! one parts from the lowest.

use super::employees::{join_employee, name};
use super::expression::{chain, choice, competing_rows};
use super::narrowing::{Key, Narrowing, Plan, Stage, plans};
use super::script::{Script, Steps, VERDICTS, temporary};
use super::{Declined, Translate, count, optional_count, position};
use crate::query::spec::{Detail, Elimination, Survivor};
use crate::store::quote::literal;
use crate::text::joined;

impl Translate for Elimination {
    fn script(&self) -> Result<Script, Declined> {
        self.field.check_width()?;
        let (plans, plan_of_query) = plans(self);
        let mut script = Script { legend: self.field.legend(), ..Script::default() };
        if self.queries.len() == 1 {
            script.setup = Narrowing::statements(self, &plans, |plan, stages| {
                script.steps = self.verdict(plan, stages);
                None
            });
            self.add_answer(&mut script.steps, "1 AS query", "verdict");
        } else {
            script.setup.push(temporary("TABLE", VERDICTS, "(plan, label, position, step, remaining)"));
            let insert = |plan: &Plan, stages: &[Stage]| {
                let select = format!("SELECT {}, label, position, step, remaining FROM verdict", plan.number);
                Some(format!("INSERT INTO {VERDICTS}\n{}", self.verdict(plan, stages).before(&select)))
            };
            let starting_alike = plans.chunk_by(|a, b| a.keys.first() == b.keys.first());
            script.parts = starting_alike.map(|plans| Narrowing::statements(self, plans, insert)).collect();
            script.steps.add_values(
                "queries",
                "query, plan",
                (1..).zip(plan_of_query).map(|(query, plan)| format!("{query}, {plan}")),
            );
            self.add_answer(&mut script.steps, "query", &format!("queries\nJOIN {VERDICTS} USING (plan)"));
        }
        script.exact = "query, position, step, remaining".into();
        script.order = format!(
            "answer.query, {}answer.step, position",
            if self.field.group.is_some() { "first_member, " } else { "" }
        );
        self.show(&mut script);
        Ok(script)
    }

    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<Survivor> {
        let query = count(row, 0)?.saturating_sub(1);
        Ok(Survivor { query, position: position(row, 1)?, step: optional_count(row, 2)?, remaining: count(row, 3)? })
    }
}

impl Elimination {
    /// Steps that end in `verdict (label, position, step, remaining)`.
    fn verdict(&self, plan: &Plan, stages: &[Stage]) -> Steps {
        let (field, keys) = (&self.field, &plan.keys[stages.len()..]);
        let mut steps = Steps::default();
        if stages.is_empty() {
            field.add_competitors(&mut steps, "", keys.iter().map(|key| field.selected(&field.projects[key.project])));
        }
        let source = stages.last().map_or("competitors", |stage| &stage.name);
        let scores: Vec<String> = keys.iter().map(|key| name(&field.projects[key.project])).collect();
        let label = field.group.as_ref().map(|_| "label".to_owned());
        let grouped_by = joined(label.iter().chain(&scores), ", ");
        steps.add(
            "profiles",
            format!(
                "SELECT {}, MIN(position) AS position, COUNT(*) AS employees{}\nFROM {source}{}",
                label.as_deref().unwrap_or("'' AS label"),
                scores.iter().map(|score| format!(", {score}")).collect::<String>(),
                if grouped_by.is_empty() { grouped_by } else { format!("\nGROUP BY {grouped_by}") }
            ),
        );
        let order = joined(scores.iter().map(|score| format!("{score} NULLS LAST")), ", ");
        let window = [
            label.as_ref().map(|_| "PARTITION BY label".to_owned()),
            (!order.is_empty()).then(|| format!("ORDER BY {order}")),
        ];
        steps.add(
            "ranked",
            format!(
                "SELECT position, RANK() OVER ({}) AS rank\nFROM profiles",
                joined(window.into_iter().flatten(), " ")
            ),
        );
        steps.add_copy(
            "lowest",
            "SELECT *\nFROM profiles\nWHERE position IN (SELECT position FROM ranked WHERE rank = 1)",
        );

        // CROSS JOIN fixes the order of the loops: left to itself, SQLite may rescan for every group.
        let rivals = |rows: &str| {
            format!("{rows} AS rival\nCROSS JOIN lowest{}", if label.is_some() { " USING (label)" } else { "" })
        };
        let out_at = self.parting_step(keys);
        let select = "SELECT lowest.label, lowest.position, lowest.employees AS tied, rival.employees";
        steps.add_copy("parted", format!("{select},\n       {out_at} AS out_at\nFROM {}", rivals("profiles")));
        if self.detail == Detail::EachStep {
            add_each_step(&mut steps, plan);
            return steps;
        }
        // With no rival here, it was one of the narrowing steps that left one employee.
        let narrowed = stages.iter().map(|Stage { name, step, .. }| {
            format!("\n         IIF((SELECT COUNT(*) FROM {name}) = 1, {step}, NULL),")
        });
        let narrowed: String = narrowed.filter(|_| label.is_none()).collect();
        let step = format!("CASE WHEN tied = 1 THEN COALESCE(MAX(out_at),{narrowed} 1) END");
        let decided =
            format!("SELECT label, position, tied AS remaining,\n       {step} AS step\nFROM parted\nGROUP BY label");
        if self.detail == Detail::AllTied {
            steps.add_copy("decided", decided);
            let (select, from) = ("SELECT lowest.label, rival.position, step, remaining", rivals(source));
            steps.add(
                "verdict",
                format!(
                    "{select}\nFROM {from}\nCROSS JOIN decided ON decided.label = lowest.label\nWHERE  {out_at} IS NULL"
                ),
            );
        } else {
            steps.add("verdict", decided);
        }
        steps
    }

    /// The step at which `rival` differs from `lowest`; NULL if they are equal throughout.
    fn parting_step(&self, keys: &[Key]) -> String {
        let case = |Key { project, step }: &Key| {
            format!("WHEN rival.{0} IS NOT lowest.{0} THEN {step}", name(&self.field.projects[*project]))
        };
        if keys.is_empty() {
            "NULL".into()
        } else {
            format!("CASE {} END", joined(keys.iter().map(case), "\n            "))
        }
    }

    /// Groups are listed in the order in which they first appear.
    fn add_answer(&self, steps: &mut Steps, query: &str, from: &str) {
        let select = format!("SELECT {query}, label, position, step, remaining");
        match self.field.label() {
            Some(label) => {
                let rows = competing_rows(&self.field.dataset, &self.field.filters);
                steps.add(
                    "teams",
                    format!("SELECT {label} AS label, MIN(position) AS first_member\nFROM {rows}\nGROUP BY 1"),
                );
                steps.add("answer", format!("{select}, first_member\nFROM {from}\nCROSS JOIN teams USING (label)"));
            }
            None => steps.add("answer", format!("{select}\nFROM {from}")),
        }
    }

    fn show(&self, script: &mut Script) {
        let field = &self.field;
        let by_query = |value: &dyn Fn(&[usize]) -> String| match self.queries.as_slice() {
            [] => "NULL".to_owned(),
            [only] => value(only),
            queries => choice("query", queries.iter().map(|query| value(query))),
        };
        let header = |&project: &usize| field.projects[project].header.as_str();
        let score = |&project: &usize| field.shown_score(&field.projects[project]);
        let project_of_step = by_query(&|query| choice("step", query.iter().map(|project| literal(header(project)))));
        let (join, employee) = join_employee(&field.dataset);
        script.shown_joins = join;
        script.shown.push(by_query(&|query| literal(&joined(query.iter().map(header), " > "))));
        script.shown.extend(field.group.as_ref().map(|_| "label".to_owned()));
        if self.detail == Detail::EachStep {
            script.shown.extend([
                "step".into(),
                project_of_step,
                by_query(&|query| choice("step", query.iter().map(score))),
            ]);
        } else {
            let scores = |query: &[usize]| {
                chain(query.iter().map(|project| format!("COALESCE({}, 'missing')", score(project))), " || ', ' || ")
            };
            script.shown.extend(employee);
            script.shown.extend([by_query(&scores), format!("COALESCE({project_of_step}, 'file order')")]);
        }
        script.shown.push("remaining".into());
    }
}

/// A row for each step that started with more than one employee.
fn add_each_step(steps: &mut Steps, plan: &Plan) {
    steps.add_values("numbers", "step", plan.keys.iter().map(|key| key.step.to_string()));
    steps.add(
        "losses",
        "SELECT label, position, out_at, SUM(employees) AS employees\nFROM parted\nGROUP BY label, out_at",
    );
    steps.add(
        "counted",
        "SELECT label, position, step, SUM(employees) AS remaining\nFROM losses\n\
         JOIN numbers ON out_at IS NULL OR out_at > step\nGROUP BY label, step",
    );
    steps.add(
            "verdict",
            "SELECT * FROM (\n  SELECT *, LAG(remaining) OVER (PARTITION BY label ORDER BY step) AS entered\n  FROM counted\n)\nWHERE entered IS NOT 1",
        );
}
