//! `compare` in SQL: two rankings, joined on who each row is.

use super::script::Script;
use super::{Declined, Translate, optional_count};
use crate::query::spec::{Comparison, Contest, EmployeeKey, Movement};
use crate::store::Position;
use crate::store::scores::{id_field, name_field};

impl Translate for Comparison {
    fn script(&self) -> Result<Script, Declined> {
        let mut script = Script::default();
        for (contest, side) in [(&self.old, "old"), (&self.new, "new")] {
            script.legend.extend(match contest {
                Contest::Scores(board, _) => board.field.legend(),
                Contest::Medals(ranking) => ranking.field.legend(),
            });
            contest.add_side(&mut script, side)?;
        }
        script.steps.add(
            "answer",
            "SELECT old.position AS old_position, old.rank AS old_rank, new.position AS new_position, new.rank AS new_rank\n\
             FROM new\nLEFT JOIN old USING (who)\nUNION ALL\nSELECT position, rank, NULL, NULL\nFROM old\n\
             WHERE who IS NULL OR who NOT IN (SELECT who FROM new WHERE who IS NOT NULL)",
        );
        script.exact = "old_position, old_rank, new_position, new_rank".into();
        script.order =
            "new_position IS NULL, new_rank NULLS LAST, new_position, old_rank NULLS LAST, old_position".into();
        let labels = self.new.labels("new_position").into_iter().zip(self.old.labels("old_position"));
        script.shown = labels.map(|(new, old)| format!("COALESCE({new},\n                {old})")).collect();
        script.shown.extend(["old_rank", "new_rank", "old_rank - new_rank"].map(str::to_owned));
        Ok(script)
    }

    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<Movement> {
        let side = |first| -> rusqlite::Result<_> {
            let rank = optional_count(row, first + 1)?;
            Ok(row.get::<_, Option<u32>>(first)?.map(|position| (Position(position), rank)))
        };
        Ok(Movement { old: side(0)?, new: side(2)? })
    }
}

impl EmployeeKey {
    pub(super) fn sql(self) -> &'static str {
        match self {
            Self::Id => "NULLIF(id, '')",
            Self::Name => "NULLIF(lower(name), '')",
        }
    }
}

impl Contest {
    /// Steps that end in one named `side`, with `who`, `position` and `rank`.
    fn add_side(&self, script: &mut Script, side: &str) -> Result<(), Declined> {
        let prefix = format!("{side}_");
        let (who, join) = match self {
            Self::Scores(board, key) => {
                board.add_steps(&mut script.steps, &prefix)?;
                (key.sql(), format!("\nJOIN {} USING (position)", board.field.dataset.table()))
            }
            Self::Medals(ranking) => ranking.add_steps(script, &prefix).map(|()| ("identity", String::new()))?,
        };
        script.steps.add_copy(side, format!("SELECT {who} AS who, position, rank\nFROM {prefix}answer{join}"));
        Ok(())
    }

    /// The columns that say who is at a position.
    fn labels(&self, position: &str) -> Vec<String> {
        match self {
            Self::Scores(board, _) => {
                let dataset = &board.field.dataset;
                let select = |field| format!("(SELECT {field} FROM {} WHERE position = {position})", dataset.table());
                vec![select(id_field(dataset)), select(name_field(dataset))]
            }
            Self::Medals(ranking) => vec![ranking.field.country_at(position)],
        }
    }
}
