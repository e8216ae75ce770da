//! The options that a rule file states, and how they go under those that were typed.

use super::options::{Measure, RuleArgs};
use crate::contest::{Condition, PerArg};
use crate::error::{Result, problem_at};
use crate::notes::Notes;
use crate::query::spec::Top;

#[derive(Clone, Debug, Default)]
pub struct Stated {
    pub by: Option<Measure>,
    pub top: Option<Top>,
    /// The place in the file that asks for dense ranks.
    pub dense: Option<String>,
    /// A column to rank within, and the place that asks for it.
    pub per: Option<(String, String)>,
    pub conditions: Vec<Condition>,
    pub rule: RuleArgs,
}

/// A report's own options of the same kinds. It may lack some.
pub struct Slots<'a> {
    pub report: &'static str,
    pub top: Option<&'a mut Option<Top>>,
    pub dense: Option<&'a mut bool>,
    pub per: Option<&'a mut PerArg>,
    pub rule: &'a mut RuleArgs,
}

impl Stated {
    /// With what a later line or file says.
    pub fn then(self, later: Self) -> Self {
        Self {
            by: later.by.or(self.by),
            top: later.top.or(self.top),
            dense: later.dense.or(self.dense),
            per: later.per.or(self.per),
            conditions: [self.conditions, later.conditions].concat(),
            rule: self.rule.overridden_by(later.rule),
        }
    }

    /// Fills what was not typed. What the report lacks is passed over, where that cannot mislead.
    pub fn fill(&self, slots: Slots, notes: &mut Notes) -> Result<()> {
        *slots.rule = self.rule.clone().overridden_by(std::mem::take(slots.rule));
        slots.rule.by_of_file = self.by;
        // A report with no cut shows everyone, at the ranks that they have with one.
        let has_cut = slots.top.is_some_and(|top| {
            *top = top.take().or(self.top.clone());
            top.is_some()
        });
        match (&self.per, slots.per) {
            (None, _) => {}
            (Some((column, _)), Some(typed)) => _ = typed.per.get_or_insert_with(|| column.clone()),
            (Some((_, place)), None) => {
                let what = format!("{} has no --per, and its answer would not be the rule's without it", slots.report);
                return Err(problem_at(place, what, "Use a copy of the rule without that option."));
            }
        }
        let lacks = format!("{} has no --dense", slots.report);
        match (&self.dense, slots.dense) {
            (None, _) => {}
            (Some(_), Some(dense)) => *dense = true,
            (Some(place), None) if !has_cut => notes.warn(format!("{place}: {lacks}, so ranks here run 1, 2, 2, 4.")),
            (Some(place), None) => {
                let what = format!("{lacks}, and its answer would not be the rule's without it");
                return Err(problem_at(place, what, "Use a copy of the rule without that option."));
            }
        }
        Ok(())
    }
}
