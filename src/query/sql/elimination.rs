//! An elimination in SQL: rank the different rows of scores, then see at which step each one
//! parts from the lowest.

use indoc::{formatdoc, indoc};
use itertools::Itertools;

use super::Declined;
use super::competitors::{COMPETITORS, Competitors};
use super::narrowing::{Narrowing, Plan, PlanStep, Stage, plans};
use super::number::Number;
use super::rows::Rows;
use super::script::{Steps, VERDICTS, filled_table, temporary};
use super::shortcut;
use super::whole::Whole;
use crate::query::spec::{Detail, Elimination};

impl Rows<'_> {
    pub fn eliminate(&mut self, spec: &Elimination) -> Result<(), Declined> {
        let competitors = self.competitors(&spec.keys, spec.group.as_ref())?;
        let (plans, plan_of_query) = plans(spec, &competitors);
        let (verdict, script) = (Verdict { competitors: &competitors, detail: spec.detail }, &mut *self.script);
        let (mut from, query) = if spec.queries.len() == 1 {
            let narrowing = Narrowing::statements(&competitors, spec.detail, &plans, |plan, stages| {
                script.steps = verdict.steps(plan, stages);
                None
            });
            script.setup.extend(narrowing);
            ("verdict".to_owned(), "1")
        } else {
            script.setup.push(temporary("TABLE", VERDICTS, "(plan, label, position, step, remaining)"));
            let parts = plans.chunk_by(|a, b| a.steps.first() == b.steps.first()).map(<[Plan]>::to_vec).collect_vec();
            if let Some(setup) = shortcut::setup(&plans, &competitors, spec.detail) {
                script.setup.extend(setup);
                let attempts =
                    |plans: &Vec<Plan>| plans.iter().filter_map(|plan| shortcut::attempt(plan, &competitors)).collect();
                script.parts = parts.iter().map(attempts).collect();
                let (competitors, detail) = (competitors.clone(), spec.detail);
                script.rest_of_part = Some(Box::new(move |part, settled| {
                    let open = parts[part].iter().filter(|plan| !settled.contains(&plan.number)).cloned();
                    Verdict { competitors: &competitors, detail }.inserts(&open.collect_vec())
                }));
            } else {
                script.parts = parts.iter().map(|plans| verdict.inserts(plans)).collect();
            }
            script.rereads = true;
            let queries = (1..).zip(plan_of_query).map(|(query, plan)| format!("{plan}, {query}"));
            script.setup.push(filled_table("queries", "plan, number, PRIMARY KEY (plan, number)", queries));
            (format!("{VERDICTS} AS verdict\nCROSS JOIN queries USING (plan)"), "number")
        };
        let keys = (1..)
            .zip(&*spec.queries)
            .flat_map(|(query, keys)| (1..).zip(keys).map(move |(step, key)| format!("{query}, {step}, {}", key + 1)));
        script.setup.push(filled_table("priorities", "list, given, item, PRIMARY KEY (list, given)", keys));
        let key = format!("(SELECT item FROM priorities WHERE list = {query} AND given = verdict.step)");
        script.steps.add_copy(
            "teams",
            match competitors.have_groups {
                true => format!("SELECT label, MIN(position) AS first\nFROM {COMPETITORS}\nGROUP BY label"),
                false => format!("SELECT '' AS label, MIN(position) AS first\nFROM {COMPETITORS}"),
            },
        );
        from += "\nCROSS JOIN teams USING (label)";

        self.most_rows = self.most_rows.saturating_mul(spec.queries.iter().map(|query| query.len() as u64).sum());
        let count = |sql: &str, may_be_null| {
            Number::from(Whole::count(sql, 1, self.most_rows.max(spec.keys.len() as u64), may_be_null)).into()
        };
        let values = vec![
            (spec.query, count(query, false)),
            (spec.step, count("verdict.step", true)),
            (spec.key, count(&key, true)),
            (spec.remaining, count("verdict.remaining", false)),
            (spec.first_member, count("teams.first", false)),
        ];
        self.add_found(&competitors, values, &from);
        Ok(())
    }
}

struct Verdict<'a> {
    competitors: &'a Competitors,
    detail: Detail,
}

impl Verdict<'_> {
    /// The statements that add these plans' verdicts to a batch's.
    fn inserts(&self, plans: &[Plan]) -> Vec<String> {
        Narrowing::statements(self.competitors, self.detail, plans, |plan, stages| {
            let select = format!("SELECT {}, label, position, step, remaining FROM verdict", plan.number);
            Some(format!("INSERT INTO {VERDICTS}\n{}", self.steps(plan, stages).before(&select)))
        })
    }

    /// Steps that end in `verdict (label, position, step, remaining)`.
    fn steps(&self, plan: &Plan, stages: &[Stage]) -> Steps {
        let (mut steps, later) = (Steps::default(), &plan.steps[stages.len()..]);
        let source = stages.last().map_or(COMPETITORS, |stage| &stage.name);
        self.add_lowest(&mut steps, source, later);

        // CROSS JOIN fixes the order of the loops: left to itself, SQLite may rescan for every group.
        let lowest = if self.competitors.have_groups { "lowest USING (label)" } else { "lowest" };
        let out_at = self.parting_step(later);
        steps.add_copy(
            "parted",
            formatdoc! {"
            SELECT lowest.label, lowest.position, lowest.employees AS tied, rival.employees,
                   {out_at} AS out_at
            FROM profiles AS rival
            CROSS JOIN {lowest}"},
        );
        if self.detail == Detail::EachStep {
            add_each_step(&mut steps, plan);
            return steps;
        }
        // With no rival here, it was one of the narrowing steps that left one employee.
        let narrowed = stages.iter().filter(|_| !self.competitors.have_groups);
        let narrowed = narrowed.map(|Stage { name, step, .. }| {
            format!("\n         IIF((SELECT COUNT(*) FROM {name}) = 1, {step}, NULL),")
        });
        let decided = formatdoc! {"
            SELECT label, position, tied AS remaining,
                   CASE WHEN tied = 1 THEN COALESCE(MAX(out_at),{} 1) END AS step
            FROM parted
            GROUP BY label", narrowed.collect::<String>()};
        if let Detail::AllTied(most) = self.detail {
            steps.add_copy("decided", decided);
            let tied = formatdoc! {"
                SELECT lowest.label, rival.position, step, decided.remaining
                FROM {source} AS rival
                CROSS JOIN {lowest}
                CROSS JOIN decided ON decided.label = lowest.label
                WHERE  {out_at} IS NULL"};
            steps.add(
                "verdict",
                match most {
                    None => tied,
                    Some(most) if !self.competitors.have_groups => {
                        format!("{tied}\nORDER BY rival.position\nLIMIT {most}")
                    }
                    Some(most) => formatdoc! {"
                    SELECT * FROM (
                      SELECT *, ROW_NUMBER() OVER (PARTITION BY label ORDER BY position) AS in_file
                      FROM ({tied})
                    )
                    WHERE in_file <= {most}"},
                },
            );
        } else {
            steps.add("verdict", decided);
        }
        steps
    }

    /// Adds `profiles`, the different rows of scores, and `lowest`, each group's first of them.
    fn add_lowest(&self, steps: &mut Steps, source: &str, later: &[PlanStep]) {
        let scores: Vec<&str> = later.iter().map(|step| self.competitors.keys[step.key].column.sql.as_str()).collect();
        let label = self.competitors.have_groups.then_some("label");
        let grouping = label.iter().chain(&scores).join(", ");
        steps.add(
            "profiles",
            formatdoc! {"
            SELECT {}, MIN(position) AS position, COUNT(*) AS employees{}
            FROM {source}
            {}",
                label.unwrap_or("'' AS label"),
                scores.iter().map(|score| format!(", {score}")).join(""),
                if grouping.is_empty() { grouping } else { format!("GROUP BY {grouping}") },
            },
        );
        let order = scores.iter().map(|score| format!("{score} NULLS LAST")).join(", ");
        let window =
            [label.map(|_| "PARTITION BY label".to_owned()), (!order.is_empty()).then(|| format!("ORDER BY {order}"))];
        steps.add(
            "placed",
            formatdoc! {"
            SELECT position, RANK() OVER ({}) AS rank
            FROM profiles", window.into_iter().flatten().join(" ")},
        );
        steps.add_copy(
            "lowest",
            indoc! {"
            SELECT *
            FROM profiles
            WHERE position IN (SELECT position FROM placed WHERE rank = 1)"},
        );
    }

    /// The step at which `rival` differs from `lowest`; NULL if they are equal throughout.
    fn parting_step(&self, later: &[PlanStep]) -> String {
        let case = |PlanStep { key, number }: &PlanStep| {
            format!("WHEN rival.{0} IS NOT lowest.{0} THEN {number}", self.competitors.keys[*key].column.sql)
        };
        if later.is_empty() {
            "NULL".into()
        } else {
            format!("CASE {} END", later.iter().map(case).join("\n            "))
        }
    }
}

/// A row for each step that started with more than one employee.
fn add_each_step(steps: &mut Steps, plan: &Plan) {
    steps.add_values("numbers", "step", plan.steps.iter().map(|step| step.number.to_string()));
    steps.add(
        "losses",
        indoc! {"
        SELECT label, position, out_at, SUM(employees) AS employees
        FROM parted
        GROUP BY label, out_at"},
    );
    steps.add(
        "counted",
        indoc! {"
        SELECT label, position, step, SUM(employees) AS remaining
        FROM losses
        JOIN numbers ON out_at IS NULL OR out_at > step
        GROUP BY label, step"},
    );
    steps.add(
        "verdict",
        indoc! {"
        SELECT * FROM (
          SELECT *, LAG(remaining) OVER (PARTITION BY label ORDER BY step) AS entered
          FROM counted
        )
        WHERE entered IS NOT 1"},
    );
}
