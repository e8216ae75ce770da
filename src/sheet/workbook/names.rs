//! What the names in a workbook's formulas stand for: ranges, constants and tables.

use std::collections::HashMap;
use std::ops::Range;

use crate::sheet::formulas::Formula;
use crate::text::fold_case;

/// Past this many, a name is not known.
const MOST_NAMES: usize = 100_000;

#[derive(Default)]
pub struct Names {
    /// By the name in lower case, and the tab if it holds on that one alone.
    defined: HashMap<(String, Option<usize>), Formula>,
    tables: HashMap<String, NamedTable>,
}

/// What Excel's "Format as Table" makes. Rows and columns count from 0.
pub struct NamedTable {
    pub tab: usize,
    /// With its header and its totals.
    pub rows: Range<usize>,
    pub data_rows: Range<usize>,
    pub first_column: usize,
    pub headers: Vec<String>,
}

impl Names {
    pub(super) fn define(&mut self, name: &str, tab: Option<usize>, meaning: Formula) {
        if self.defined.len() < MOST_NAMES {
            self.defined.insert((fold_case(name), tab), meaning);
        }
    }

    pub(super) fn add_table(&mut self, name: &str, table: NamedTable) {
        self.tables.insert(fold_case(name), table);
    }

    /// As a formula on this tab means it.
    pub fn meaning(&self, name: &str, tab: usize) -> Option<&Formula> {
        [Some(tab), None].into_iter().find_map(|scope| self.defined.get(&(fold_case(name), scope)))
    }

    pub fn table(&self, name: &str) -> Option<&NamedTable> {
        self.tables.get(&fold_case(name))
    }
}
