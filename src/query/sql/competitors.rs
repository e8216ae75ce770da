//! What a search starts from: a view or a table with a whole number for each key, lowest first.

use super::Declined;
use super::rows::Rows;
use super::script::temporary;
use super::syntax::items;
use super::text::Sql;
use super::value::Value;
use super::whole::Whole;
use crate::query::spec::{Cut, Direction, Expr, Key, Name, Rank, Test};

const COMPETITORS: &str = "competitors";

#[derive(Clone)]
pub struct Competitors {
    pub table: String,
    /// At most.
    pub rows: usize,
    /// Whether these are all of a sheet's rows, in one group.
    pub are_whole_sheet: bool,
    pub have_groups: bool,
    pub keys: Vec<SearchKey>,
    /// The columns of values that earlier steps named.
    carried: Vec<String>,
}

#[derive(Clone)]
pub struct SearchKey {
    /// Its column, and the range of that.
    pub column: Whole,
    /// About how many of all the rows hold the minimum. It chooses between plans, and never changes an answer.
    pub at_minimum: usize,
    /// The whole sheet's minimum, where the import recorded it.
    pub floor: Option<i64>,
    /// SQL for the import's list of who holds that minimum, if it made one.
    pub holders: Option<String>,
}

impl Competitors {
    /// About how many of `rows` hold the minimum on all of these keys.
    pub fn expected_after(&self, keys: impl IntoIterator<Item = usize>, rows: usize) -> usize {
        keys.into_iter().fold(rows as u64, |left, key| left * self.keys[key].at_minimum as u64 / self.rows as u64)
            as usize
    }
}

impl Rows<'_> {
    pub fn competitors(&mut self, keys: &[Key], group: Option<&Expr>) -> Result<Competitors, Declined> {
        let dataset = self.dataset()?;
        let carried = self.carried();
        let mut lowest_first = Vec::new();
        for key in keys {
            let number = self.number(&key.value)?;
            if number.exact().is_some_and(|exact| exact.bottom.is_none()) {
                lowest_first.push(key.clone());
            } else {
                let cut = Cut { dense: true, top: None };
                let rank = Name::new("place");
                self.rank(&Rank { cut, rank, ..Rank::by(vec![key.clone()], Test::ALWAYS) })?;
                lowest_first.push(Key::lowest(rank.into()));
            }
        }
        let mut select = vec!["position".to_owned()];
        select.extend(group.map(|group| self.text(group).map(|label| format!("{label} AS label"))).transpose()?);
        let mut search_keys = Vec::new();
        let mut are_all_columns = group.is_none();
        for Key { value, direction } in &lowest_first {
            let top = self.number(value)?.exact().ok_or(Declined::Malformed)?.top.clone();
            let top = if *direction == Direction::HighestFirst { top.negated() } else { top };
            let typed = if let Expr::OrZero(typed) = value { typed } else { value };
            let project = if let Expr::Stored(project) = typed { Some(&**project) } else { None };
            let column = Sql::Column(
                project.map_or_else(|| self.script.fresh("search_key"), |project| project.field(dataset.kind)),
            );
            are_all_columns &= top.sql == column;
            let as_stored = project.filter(|_| top.sql == column);
            select.push(if top.sql == column { column.to_string() } else { format!("{} AS {column}", top.sql) });
            let listed = as_stored.filter(|project| dataset.lists_lowest(project));
            search_keys.push(SearchKey {
                column: top.with_sql(column),
                at_minimum: match project.map(|project| project.spread) {
                    None => dataset.rows / 20,
                    Some(spread) if spread.at_minimum == 0 => dataset.rows,
                    Some(spread) if as_stored.is_none() => spread.at_minimum.max(spread.missing),
                    Some(spread) => spread.at_minimum,
                },
                floor: as_stored.and_then(|project| project.spread.minimum),
                holders: listed.map(|project| {
                    format!("SELECT positions FROM _lowest WHERE dataset = {} AND slot = {}", dataset.id, project.slot)
                }),
            });
        }
        select.extend(carried.iter().cloned());
        let from = self.settled()?;
        // SQLite expands all of a view at each mention, which is slow for a thousand projects.
        let is_as_stored = from == dataset.table() && self.script.steps.len() == 0 && are_all_columns;
        let query = std::mem::take(&mut self.script.steps).before(&format!("SELECT {}\nFROM {from}", items(select)));
        if self.sorts > 0 {
            self.script.setup.push(temporary("TABLE", &format!("combined_{COMPETITORS}"), &format!("AS\n{query}")));
            self.script.setup.push(format!("CREATE INDEX temp.by_position ON combined_{COMPETITORS} (position)"));
            self.script.setup.push(temporary("VIEW", COMPETITORS, &format!("AS SELECT * FROM combined_{COMPETITORS}")));
        } else if !is_as_stored {
            self.script.setup.push(temporary("VIEW", COMPETITORS, &format!("AS\n{query}")));
        }
        self.named.retain(|(name, _)| {
            !lowest_first.iter().zip(keys).any(|(new, old)| new.value != old.value && new.value == (*name).into())
        });
        let are_whole_sheet = self.steps_done == 0 && group.is_none();
        Ok(Competitors {
            table: if is_as_stored { from } else { COMPETITORS.into() },
            rows: dataset.rows,
            are_whole_sheet,
            have_groups: group.is_some(),
            keys: search_keys,
            carried,
        })
    }

    /// Goes on from the rows that a search found, which have a `position` and these values.
    pub fn add_found(&mut self, competitors: &Competitors, values: Vec<(Name, Value)>, from: &str) {
        let mut select: Vec<String> = ["position".to_owned()]
            .into_iter()
            .chain(competitors.carried.iter().map(|column| format!("{COMPETITORS}.{column}")))
            .collect();
        values.iter().for_each(|(name, value)| self.select_as(*name, value, &mut select));
        let join = if competitors.carried.is_empty() {
            String::new()
        } else {
            format!("\nCROSS JOIN {COMPETITORS} USING (position)")
        };
        self.add_narrow("survivors", format!("SELECT {}\nFROM {from}{join}", items(select)));
    }
}
