//! Gathers the words that stand among a file's numbers, so that one error can list them all.

use crate::error::{Error, problem_at};
use crate::import::options::Layout;
use crate::sheet::Origin;
use crate::text::{counted, fold, grouped, joined, quoted, shortened};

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
        let offers = self.offers(setting);
        let cells = if self.cells == 1 { "cell" } else { "cells" };
        lines.push(format!("Correct the {cells}{}", if offers.is_empty() { "." } else { ", or add" }));
        lines.extend(offers.iter().map(|(flags, when)| format!("  {flags} {when}")));
        Some(problem_at(origin.cell(first.line, &first.header), what, lines.join("\n  ")))
    }

    /// Flags, each with when to use them. Any one is enough for the import to get past these cells.
    fn offers(&self, setting: &Setting) -> Vec<(String, String)> {
        let mut offers = Vec::new();
        let mut offer = |flags: Option<String>, when: &str| offers.extend(flags.map(|flags| (flags, when.to_owned())));
        let are_all_named = self.words.iter().map(|word| word.cells).sum::<usize>() == self.cells;
        let words = || self.words.iter().map(|word| word.text.as_str());
        if are_all_named && words().all(|word| word.chars().count() <= 80) {
            let means = if setting.are_counts { "0" } else { "missing" };
            offer(
                flags("--na", words().map(str::to_owned)),
                &format!("if {} {means}", if self.words.len() == 1 { "it means" } else { "they mean" }),
            );
            let is_level = |word: &str| word.starts_with(char::is_alphabetic) && !word.contains(',');
            if setting.score_columns > 0 && words().all(is_level) {
                let known = setting.layout.levels.iter().flat_map(|levels| levels.pairs());
                let mut different: Vec<&str> = Vec::new();
                words().for_each(|word| {
                    if different.iter().all(|seen| fold(seen) != fold(word)) {
                        different.push(word);
                    }
                });
                let new = different.iter().zip(1..).map(|(word, score)| format!("{word}={score}"));
                offer(flags("--levels", [joined(known.chain(new), ",")]), "with your own numbers, if that is a score");
            }
        }
        if self.lines.len() <= MOST_NAMED {
            let when = if self.lines.len() == 1 { "if the row is not data" } else { "if those rows are not data" };
            offer(Some(format!("--skip-row {}", joined(&self.lines, ","))), when);
        }
        if self.columns.len() < setting.score_columns.min(MOST_NAMED + 1) {
            let when = if self.columns.len() == 1 {
                "if the column holds no scores"
            } else {
                "if those columns hold no scores"
            };
            offer(flags("--column", self.columns.iter().map(|column| format!("attribute={column}"))), when);
        }
        offers
    }
}

/// The flag once for each value, quoted for a shell; `None` if a value cannot be shown as it is.
fn flags(flag: &str, values: impl IntoIterator<Item = String>) -> Option<String> {
    let typed = |value: String| {
        if value.contains(crate::text::is_command) {
            None
        } else if value.contains(['"', '$', '`', '\\', '!']) {
            Some(format!("{flag} '{}'", value.replace('\'', "'\\''")))
        } else {
            Some(format!("{flag} \"{value}\""))
        }
    };
    Some(values.into_iter().map(typed).collect::<Option<Vec<_>>>()?.join(" "))
}
