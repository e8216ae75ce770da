//! The account of every row that an import does not store.

use std::collections::BTreeMap;

use crate::notes::Notes;
use crate::sheet::{Origin, Row};
use crate::text::{counted, grouped, quoted, shortened};

/// Past this many for one reason, rows are counted and not named.
const MOST_NAMED: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    AboveHeader,
    Skipped,
    RepeatedHeader,
    Units,
    Rule,
    Summary,
    Note,
    Region,
    NoMedal,
}

impl Reason {
    fn words(self) -> &'static str {
        match self {
            Self::AboveHeader => "above the header",
            Self::Skipped => "by --skip-row",
            Self::RepeatedHeader => "as a copy of the header",
            Self::Units => "as units",
            Self::Rule => "as weights or maximums (--skip-row N ignores one)",
            Self::Summary => "as a summary (--keep-row N keeps one)",
            Self::Note => "as a note (--keep-row N keeps one)",
            Self::Region => "as a total over countries",
            Self::NoMedal => "for having no medal",
        }
    }
}

/// Some rows, each by its line and first cell.
#[derive(Default)]
pub struct RowList {
    count: usize,
    named: Vec<(usize, String)>,
}

impl RowList {
    pub fn add(&mut self, line: usize, label: &str) {
        self.count += 1;
        if self.named.len() < MOST_NAMED {
            self.named.push((line, shortened(label, 40).into_owned()));
        }
    }

    pub fn add_row(&mut self, row: &Row) {
        self.add(row.line, row.filled().next().map_or("", |(_, text)| text));
    }

    /// `2 rows {phrase}: line 1 "Title", line 9 "Total"`, unless there are none.
    pub fn describe(&self, phrase: &str, origin: &Origin) -> Option<String> {
        let rows = self.named.iter().map(|(line, label)| format!("{} {line} {}", origin.line_word(), quoted(label)));
        let more = match self.count - self.named.len() {
            0 => String::new(),
            more => format!(" and {} more", grouped(more)),
        };
        let rows = rows.collect::<Vec<_>>().join(", ");
        (self.count > 0).then(|| format!("{} {phrase}: {rows}{more}", counted(self.count, "row")))
    }
}

#[derive(Default)]
pub struct LeftOut(BTreeMap<Reason, RowList>);

impl LeftOut {
    pub fn add(&mut self, reason: Reason, row: &Row) {
        self.rows(reason).add_row(row);
    }

    pub fn rows(&mut self, reason: Reason) -> &mut RowList {
        self.0.entry(reason).or_default()
    }

    pub fn describe(&self, origin: &Origin, notes: &mut Notes) {
        for text in self.0.iter().filter_map(|(reason, rows)| rows.describe(reason.words(), origin)) {
            notes.info(format!("  left out {text}"));
        }
    }
}
