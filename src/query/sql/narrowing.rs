//! Narrows a large sheet before it is ranked. Sorting is slow and the first projects of a query
//! remove nearly everyone, so their survivors go into temporary tables, which all the queries
//! that start alike then share.

use std::collections::{BTreeMap, BTreeSet};

use super::employees::name;
use super::script::Steps;
use crate::query::spec::{Detail, Elimination};
use crate::store::Column;
use crate::text::joined;

/// This few rows are quicker to rank than to narrow.
const FEW: usize = 200;
const MOST_STAGES: usize = 12;

/// One project of a query, and its step number from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub project: usize,
    pub step: usize,
}

/// Queries with the same keys have the same answer, and are worked out once.
pub struct Plan {
    pub number: usize,
    pub keys: Vec<Key>,
}

/// A temporary table of those who are left after a step.
pub struct Stage {
    pub table: String,
    pub step: usize,
}

/// The plans, and each query's plan number.
pub fn plans(spec: &Elimination) -> (Vec<Plan>, Vec<usize>) {
    let field = &spec.field;
    // A project on which everyone is equal removes no one, and cannot be what leaves one of many.
    let is_one_crowd = field.dataset.rows > FEW && field.filters.is_empty() && field.group.is_none();
    let may_skip = is_one_crowd && spec.detail != Detail::EachStep;
    let matters = |key: &Key| !may_skip || field.projects[key.project].spread.at_minimum < field.dataset.rows;
    let mut numbers = BTreeMap::new();
    let mut number_of = |query: &Vec<usize>| {
        let keys: Vec<Key> =
            query.iter().zip(1..).map(|(&project, step)| Key { project, step }).filter(matters).collect();
        let next = numbers.len() + 1;
        *numbers.entry(keys).or_insert(next)
    };
    let plan_of_query = spec.queries.iter().map(&mut number_of).collect();
    (numbers.into_iter().map(|(keys, number)| Plan { number, keys }).collect(), plan_of_query)
}

pub struct Narrowing<'a, F> {
    spec: &'a Elimination,
    /// Writes the statement, if any, that ranks the last stage's rows for a plan.
    rank: F,
    stages: Vec<Stage>,
    statements: Vec<String>,
}

impl<'a, F: FnMut(&Plan, &[Stage]) -> Option<String>> Narrowing<'a, F> {
    /// The statements that narrow for every plan, with those from `rank` among them.
    pub fn statements(spec: &'a Elimination, plans: &[Plan], rank: F) -> Vec<String> {
        let mut narrowing = Self { spec, rank, stages: Vec::new(), statements: Vec::new() };
        narrowing.descend(plans, spec.field.dataset.rows);
        narrowing.statements
    }

    /// The plans are sorted, and agree on the keys that the stages so far have applied.
    fn descend(&mut self, plans: &[Plan], expected_rows: usize) {
        let (depth, field) = (self.stages.len(), &self.spec.field);
        // A later stage would hide how many each earlier step left in each group.
        let most_stages = if field.group.is_some() || self.spec.detail == Detail::EachStep { 1 } else { MOST_STAGES };
        let goes_on = expected_rows > FEW && depth < most_stages;
        for alike in plans.chunk_by(|a, b| a.keys.get(depth) == b.keys.get(depth)) {
            let Some(&key) = alike[0].keys.get(depth).filter(|_| goes_on) else {
                let ranked = alike.iter().filter_map(|plan| (self.rank)(plan, &self.stages));
                self.statements.extend(ranked);
                continue;
            };
            let project = &field.projects[key.project];
            let at_minimum = match project.spread.at_minimum {
                0 => field.dataset.rows,
                few if field.reads_zeros(project) => few.max(project.spread.missing),
                few => few,
            };
            let expected_rows = (expected_rows as u64 * at_minimum as u64 / field.dataset.rows as u64) as usize;
            let later: BTreeSet<usize> =
                alike.iter().flat_map(|plan| &plan.keys[depth + 1..]).map(|key| key.project).collect();
            let table = format!("left_after_{}", depth + 1);
            let select = self.survivors(
                project,
                later.into_iter().map(|project| &field.projects[project]).collect(),
                expected_rows,
            );
            self.statements.push(format!("DROP TABLE IF EXISTS temp.{table};\nCREATE TEMP TABLE {table} AS\n{select}"));
            self.stages.push(Stage { table, step: key.step });
            self.descend(alike, expected_rows);
            self.stages.pop();
        }
    }

    /// Selects who holds the minimum on `project`, with their scores on the `later` ones.
    fn survivors(&self, project: &Column, later: Vec<&Column>, expected_rows: usize) -> String {
        let (field, score) = (&self.spec.field, name(project));
        let label = field.group.as_ref().map(|_| "label".to_owned());
        let kept =
            joined(["position".to_owned()].into_iter().chain(label).chain(later.iter().map(|later| name(later))), ", ");
        let mut steps = Steps::default();
        if self.stages.is_empty() {
            field.add_competitors(
                &mut steps,
                "",
                [project].iter().chain(&later).map(|project| field.selected(project)),
            );
        }
        let from = self.stages.last().map_or("competitors", |stage| &stage.table);
        let is_whole_sheet = self.stages.is_empty() && field.filters.is_empty() && !field.reads_zeros(project);
        let rows = if field.group.is_some() {
            steps.add("minimums", format!("SELECT label, MIN({score}) AS minimum\nFROM competitors\nGROUP BY label"));
            format!("competitors\nJOIN minimums USING (label)\nWHERE {score} IS minimum")
        } else if is_whole_sheet && field.dataset.lists_lowest(project) {
            let list = format!(
                "SELECT positions FROM _lowest WHERE dataset = {} AND slot = {}",
                field.dataset.id, project.slot
            );
            format!("competitors\nWHERE position IN (SELECT value FROM json_each(({list})))")
        } else {
            let mut minimum = format!("(SELECT MIN({score}) FROM {from})");
            // Whoever holds the whole sheet's minimum settles it, and is soon found if many do.
            if let Some(floor) = project.spread.minimum.filter(|_| expected_rows >= 5 && !field.reads_zeros(project)) {
                minimum = format!("COALESCE((SELECT {score} FROM {from} WHERE {score} = {floor} LIMIT 1), {minimum})");
            }
            format!("{from}\nWHERE {score} IS {minimum}")
        };
        steps.before(&format!("SELECT {kept}\nFROM {rows}"))
    }
}
