//! Gathers the words that stand among a file's numbers, so that one error can list them all.

use crate::error::Error;
use crate::import::mend::{Fault, Mend};
use crate::import::options::Layout;
use crate::sheet::Origin;
use crate::store::Role;
use crate::text::{counted, grouped, quoted, shortened};

/// Past this many different words, lines or columns, the rest are counted and their flag is not offered.
const MOST_NAMED: usize = 20;

struct Stray {
    /// Cut short past what a message shows.
    text: String,
    folded: String,
    cells: usize,
    line: usize,
    header: String,
}

#[derive(Default)]
pub struct Strays {
    words: Vec<Stray>,
    cells: usize,
    lines: Vec<usize>,
    /// Each as `--column` takes it.
    columns: Vec<String>,
}

/// What the numbers are, which decides the flags that can help.
pub struct Setting<'a> {
    pub origin: &'a Origin,
    pub layout: &'a Layout,
    /// How many columns hold scores: none in a file about countries.
    pub score_columns: usize,
    pub are_counts: bool,
}

impl Strays {
    pub fn add(&mut self, text: &str, line: usize, header: &str, column: &str) {
        self.cells += 1;
        if self.lines.len() <= MOST_NAMED && self.lines.last() != Some(&line) {
            self.lines.push(line);
        }
        if self.columns.len() <= MOST_NAMED && !self.columns.iter().any(|known| known == column) {
            self.columns.push(column.to_owned());
        }
        let text = shortened(text, 100);
        let folded = text.to_lowercase();
        if let Some(word) = self.words.iter_mut().find(|word| word.folded == folded) {
            word.cells += 1;
        } else if self.words.len() < MOST_NAMED {
            self.words.push(Stray { text: text.into_owned(), folded, cells: 1, line, header: header.to_owned() });
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cells == 0
    }

    pub fn error(&self, setting: &Setting) -> Option<Error> {
        let (first, origin) = (self.words.first()?, setting.origin);
        let is_unlevelled = if setting.layout.levels.is_some() { " or a level" } else { "" };
        let mut what = format!("{} is not a number{is_unlevelled}", quoted(&first.text));
        let mut lines = Vec::new();
        if self.cells > 1 {
            what += &format!(", one of {} such cells:", grouped(self.cells));
            lines.extend(self.words.iter().map(|Stray { text, cells, line, header, .. }| {
                let place = format!("{} {line}, column {}", origin.line_word(), quoted(header));
                match cells {
                    1 => format!("  {} on {place}", quoted(text)),
                    _ => format!("  {} {} times, first on {place}", quoted(text), grouped(cells)),
                }
            }));
        }
        match self.cells - self.words.iter().map(|word| word.cells).sum::<usize>() {
            0 => {}
            more => lines.push(format!("  and other words in {}", counted(more, "cell"))),
        }
        lines.push(format!("Correct the {}", if self.cells == 1 { "cell" } else { "cells" }));
        Some(
            self.with_offers(Fault::at(origin.cell(first.line, &first.header), what, lines.join("\n  ")), setting)
                .into(),
        )
    }

    /// Any one of them is enough for the import to get past these cells.
    fn with_offers(&self, mut fault: Fault, setting: &Setting) -> Fault {
        let one_or_more = |count: usize, one: &'static str, more: &'static str| if count == 1 { one } else { more };
        let are_all_named = self.words.iter().map(|word| word.cells).sum::<usize>() == self.cells;
        let words = || self.words.iter().map(|word| word.text.clone());
        if are_all_named && words().all(|word| word.chars().count() <= 80) {
            let means = if setting.are_counts { "0" } else { "missing" };
            let when = format!("if {} {means}", one_or_more(self.words.len(), "it means", "they mean"));
            if setting.score_columns > 0
                && words().all(|word| ["ex", "excused"].contains(&word.to_lowercase().as_str()))
            {
                fault = fault.or(words().map(Mend::Excused), "if that work is excused");
            }
            fault = fault.or(words().map(Mend::Missing), when);
            let is_level = |word: String| word.starts_with(char::is_alphabetic) && !word.contains(',');
            if setting.score_columns > 0 && words().all(is_level) {
                let levels = setting.layout.levels.clone().unwrap_or_default().and(words());
                fault = fault.or([Mend::Levels(levels)], "with your own numbers, if that is a score");
            }
        }
        if self.lines.len() <= MOST_NAMED {
            let when = one_or_more(self.lines.len(), "if the row is not data", "if those rows are not data");
            fault = fault.or([Mend::SkipRows(self.lines.clone())], when);
        }
        if self.columns.len() < setting.score_columns.min(MOST_NAMED + 1) {
            let when =
                one_or_more(self.columns.len(), "if the column holds no scores", "if those columns hold no scores");
            fault = fault.or(self.columns.iter().map(|column| Mend::Column(Role::Attribute, column.clone())), when);
        }
        fault
    }
}
