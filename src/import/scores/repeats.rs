//! Notices that someone has several rows, and what tells those apart.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hasher};

use crate::error::Result;
use crate::import::mend::{Fault, Mend};
use crate::import::words::{Words, header_key};
use crate::notes::Notes;
use crate::sheet::Origin;
use crate::store::{self, Column, Database, Dataset, Position, Repeats, Role};
use crate::text::{counted, fold, listed, quoted};

const PERIOD_WORDS: &str = "month quarter week year period term semester season sprint round cycle qtr fy \
    mois trimestre semaine annee periode semestre mes semana ano periodo monat quartal woche jahr kw zeitraum mese settimana anno maand kwartaal jaar";
pub const OTHER_RULES: &str = "(or sum, best, last, latest) if someone has several rows";

pub fn heads_periods(header: &str) -> bool {
    let key = header_key(header);
    let is_period = |word| PERIOD_WORDS.split(' ').any(|period| period == word);
    key.split(' ').any(is_period) && key.split(' ').count() <= 2 && !key.contains("birth")
}

/// Of some columns, one that tells rows apart on its own, or else all if they do together.
pub fn telling<T: Clone>(candidates: &[T], mut tells_apart: impl FnMut(&[T]) -> Result<bool>) -> Result<Vec<T>> {
    for columns in candidates.chunks(1).chain((candidates.len() > 1).then_some(candidates)) {
        if tells_apart(columns)? {
            return Ok(columns.into());
        }
    }
    Ok(Vec::new())
}

/// Spares most files a sort: it knows when no ID or name can have come twice.
#[derive(Default)]
pub struct RepeatWatch {
    last_id: String,
    names: HashSet<u64>,
    pub may_repeat: bool,
}

impl RepeatWatch {
    /// A name that first comes after this many is not remembered, which bounds the memory.
    const MOST_NAMES: usize = 400_000;

    /// IDs that only ever rise cannot repeat.
    pub fn see_id(&mut self, id: &str) {
        if !self.may_repeat && !id.is_empty() {
            self.may_repeat = (id.len(), id) <= (self.last_id.len(), self.last_id.as_str());
            self.last_id.clear();
            self.last_id.push_str(id);
        }
    }

    pub fn see_name(&mut self, name: &str) {
        if !self.may_repeat && !name.is_empty() {
            let mut hasher = DefaultHasher::new();
            hasher.write(fold(name).as_bytes());
            let hash = hasher.finish();
            self.may_repeat =
                if self.names.len() < Self::MOST_NAMES { !self.names.insert(hash) } else { self.names.contains(&hash) };
        }
    }
}

/// A stored sheet with a row per employee, in which someone may have several.
pub struct Repeated<'a> {
    pub database: &'a Database,
    pub origin: &'a Origin,
    pub line: &'a dyn Fn(Position) -> usize,
}

impl Repeated<'_> {
    /// Finds the dataset's period, or else refuses an ID that repeats and warns of a name that does.
    pub fn settle(&self, dataset: &mut Dataset, rule: Option<Repeats>, notes: &mut Notes) -> Result<()> {
        let Some(who) = dataset.column(Role::Id).or(dataset.column(Role::Name)).cloned() else { return Ok(()) };
        let find = |dataset: &Dataset, periods: &[Column]| {
            store::employees::find_repeat(self.database, dataset, &who, periods)
        };
        let chosen: Vec<Column> =
            dataset.columns.iter().filter(|column| column.role == Role::Period).cloned().collect();
        let Some(repeat) = find(dataset, &chosen)? else { return Ok(()) };
        let candidates = dataset
            .columns
            .iter()
            .filter(|column| chosen.is_empty() && column.role == Role::Attribute && heads_periods(&column.header));
        // Two pupils of one name in different years are not one person in two periods.
        let is_systematic = who.role == Role::Id || repeat.surplus_rows * 5 >= dataset.rows;
        let candidates: Vec<Column> = candidates.filter(|_| is_systematic).cloned().collect();
        let periods = telling(&candidates, |periods| Ok(find(dataset, periods)?.is_none()))?;
        if !periods.is_empty() {
            dataset
                .columns
                .iter_mut()
                .filter(|column| periods.contains(column))
                .for_each(|column| column.role = Role::Period);
            notes.info(format!(
                "  a person has a row for each {}, which is the period",
                listed(periods.iter().map(|period| quoted(&period.header)), 3)
            ));
            return Ok(());
        }
        let ([first, second], word) = (repeat.positions.map(self.line), self.origin.line_word());
        // With one column of scores, a column of words that parts the repeats may name their projects.
        let mut as_projects = None;
        let words = dataset.columns.iter().filter(|column| column.role == Role::Attribute && !column.is_numeric);
        for column in words.filter(|_| rule.is_none() && dataset.scores().count() == 1).take(3) {
            if as_projects.is_none()
                && !header_key(&column.header).contains("date")
                && find(dataset, std::slice::from_ref(column))?.is_none()
            {
                as_projects = Some(Mend::Column(Role::Project, column.header.clone()));
            }
        }
        let rows = counted(repeat.surplus_rows, "row");
        if let Some(rule) = rule {
            notes.info(format!("  {rows} of someone who has an earlier one: reports use --repeats {rule}"));
            return Ok(());
        }
        let [combine, other] = likeliest_rules(dataset).map(Mend::Repeats);
        if who.role == Role::Id {
            let what = format!("the ID {} is also on {word} {first}", quoted(&repeat.text));
            let fault = Fault::at(self.origin.cell(second, &who.header), what, "If it is a slip, correct it");
            let mut offers = [
                (Some(combine), "if someone has several rows"),
                (Some(other), "likewise; the other rules are best, last and latest"),
                (as_projects, "if that column names projects"),
                (Some(Mend::Column(Role::Attribute, who.header.clone())), "if these are no IDs"),
                ((repeat.surplus_rows == 1).then(|| Mend::SkipRows(vec![second])), "to leave this row out"),
            ];
            // Combining two people's rows for a slip in one ID would do the most harm.
            if repeat.surplus_rows * 10 <= dataset.rows {
                offers.rotate_right(2);
            }
            return Err(offers.into_iter().fold(fault, |fault, (mend, when)| fault.or(mend, when)).into());
        }
        notes.choices.push("Rows with the same name were read as different people.".into());
        let or_projects = as_projects.map(|mend| format!(" If a row is a project, add {mend}.")).unwrap_or_default();
        notes.warn(format!(
            "names repeat in {rows}, as {} does on {word}s {first} and {second}, and each row was read as another person. \
            If they are one person's, add {combine} or {other} (or best, last, latest).{or_projects}",
            quoted(&repeat.text)
        ));
        Ok(())
    }
}

/// Sales add up, and marks do not.
fn likeliest_rules(dataset: &Dataset) -> [Repeats; 2] {
    let is_amount = |column: &Column| Words::any_mentioned_in(&[Words::Amount], &header_key(&column.header));
    if dataset.scores().any(is_amount) { [Repeats::Sum, Repeats::Average] } else { [Repeats::Average, Repeats::Sum] }
}
