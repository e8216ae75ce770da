//! Narrows a large sheet before it is ranked. Sorting is slow and the first projects of a query
//! remove nearly everyone, so their survivors go into temporary tables, which all the queries
//! that start alike then share.

use std::collections::{BTreeMap, BTreeSet};

use super::employees::name;
use super::script::{Steps, temporary};
use crate::query::spec::{Detail, Elimination};
use crate::store::Column;
use crate::text::joined;

/// This few rows are quicker to rank than to narrow.
const FEW: usize = 200;
const MOST_STAGES: usize = 12;
/// Each view names the one before it three times, and SQLite expands every mention.
const MOST_NESTED_VIEWS: usize = 3;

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

/// A temporary table or view of those who are left after a step.
pub struct Stage {
    pub name: String,
    pub step: usize,
    is_view: bool,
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
        let depth = self.stages.len();
        for alike in plans.chunk_by(|a, b| a.keys.get(depth) == b.keys.get(depth)) {
            let Some(key) = self.next_key(&alike[0], depth, expected_rows) else {
                let ranked = alike.iter().filter_map(|plan| (self.rank)(plan, &self.stages));
                self.statements.extend(ranked);
                continue;
            };
            let expected_rows = self.expected_after(key, expected_rows);
            let (project, is_view) = (self.project(key), self.is_read_once(alike, key, expected_rows));
            let later: BTreeSet<usize> =
                alike.iter().flat_map(|plan| &plan.keys[depth + 1..]).map(|key| key.project).collect();
            let later = later.into_iter().map(|project| &self.spec.field.projects[project]).collect();
            let select = self.survivors(project, later, expected_rows);
            let (kind, name) = if is_view { ("VIEW", "passing") } else { ("TABLE", "left_after") };
            let name = format!("{name}_{}", depth + 1);
            self.statements.push(temporary(kind, &name, &format!("AS\n{select}")));
            self.stages.push(Stage { name, step: key.step, is_view });
            self.descend(alike, expected_rows);
            self.stages.pop();
        }
    }

    fn project(&self, key: Key) -> &'a Column {
        &self.spec.field.projects[key.project]
    }

    /// The key to narrow by after `depth` stages, if that is still worth it.
    fn next_key(&self, plan: &Plan, depth: usize, expected_rows: usize) -> Option<Key> {
        // A second stage would hide how many each earlier step left in each group.
        let counts_steps = self.spec.field.group.is_some() || self.spec.detail == Detail::EachStep;
        let most_stages = if counts_steps { 1 } else { MOST_STAGES };
        plan.keys.get(depth).copied().filter(|_| expected_rows > FEW && depth < most_stages)
    }

    /// An estimate from the whole sheet. It chooses between plans, and never changes an answer.
    fn expected_after(&self, key: Key, rows: usize) -> usize {
        let (field, project) = (&self.spec.field, self.project(key));
        let at_minimum = match project.spread.at_minimum {
            0 => field.dataset.rows,
            some if field.reads_zeros(project) => some.max(project.spread.missing),
            some => some,
        };
        (rows as u64 * at_minimum as u64 / field.dataset.rows as u64) as usize
    }

    /// Whether a stage's rows will be scanned just once, so that copying them would be waste.
    fn is_read_once(&self, plans: &[Plan], key: Key, expected_rows: usize) -> bool {
        let depth = self.stages.len() + 1;
        let next = self.next_key(&plans[0], depth, expected_rows);
        let is_shared =
            plans.len() > 1 && (next.is_none() || plans.iter().any(|plan| plan.keys.get(depth) != next.as_ref()));
        let is_soon_settled =
            next.is_none_or(|next| self.floor(self.project(next), self.expected_after(next, expected_rows)).is_some());
        let views = self.stages.iter().rev().take_while(|stage| stage.is_view).count();
        !is_shared
            && is_soon_settled
            && views < MOST_NESTED_VIEWS
            && expected_rows > FEW
            && !self.is_listed(self.project(key))
    }

    /// Whether the next stage can start from the import's list of who holds the minimum.
    fn is_listed(&self, project: &Column) -> bool {
        let field = &self.spec.field;
        let is_whole_sheet = self.stages.is_empty() && field.filters.is_empty() && field.group.is_none();
        is_whole_sheet && !field.reads_zeros(project) && field.dataset.lists_lowest(project)
    }

    /// The whole sheet's minimum, if several of those left should hold it. Finding one who does
    /// settles their minimum without a scan.
    fn floor(&self, project: &Column, expected_holders: usize) -> Option<i64> {
        project.spread.minimum.filter(|_| expected_holders >= 5 && !self.spec.field.reads_zeros(project))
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
        let from = self.stages.last().map_or("competitors", |stage| &stage.name);
        let minimum = format!("(SELECT MIN({score}) FROM {from})");
        let rows = if field.group.is_some() {
            steps.add("measured", format!("SELECT *, MIN({score}) OVER (PARTITION BY label) AS minimum\nFROM {from}"));
            format!("measured\nWHERE {score} IS minimum")
        } else if self.is_listed(project) {
            let list = format!(
                "SELECT positions FROM _lowest WHERE dataset = {} AND slot = {}",
                field.dataset.id, project.slot
            );
            format!("competitors\nWHERE position IN (SELECT value FROM json_each(({list})))")
        } else if let Some(floor) = self.floor(project, expected_rows) {
            format!(
                "{from}\nWHERE {score} IS COALESCE((SELECT {score} FROM {from} WHERE {score} = {floor} LIMIT 1), {minimum})"
            )
        } else {
            format!("{from}\nWHERE {score} IS {minimum}")
        };
        steps.before(&format!("SELECT {kept}\nFROM {rows}"))
    }
}
