//! A table's headings, notes and sources, worded for a reader who never saw the command line.

use crate::notes::Note;
use crate::table::{Column, Table};
use crate::text::{capitalised, single_spaced, visible};

pub fn title(table: &Table) -> String {
    visible(table.given_title.as_ref().unwrap_or(&table.title)).into_owned()
}

pub fn heading(table: &Table, column: &Column) -> String {
    let words = match (&table.noun, table.headings.get(&column.name)) {
        (Some(noun), Some(_)) if matches!(column.name.as_str(), "employee" | "country") => capitalised(&singular(noun)),
        (_, words) => words.unwrap_or(&column.name).clone(),
    };
    visible(&words).into_owned()
}

fn singular(noun: &str) -> String {
    let endings = [("people", "person"), ("children", "child"), ("women", "woman"), ("smen", "sman"), ("ies", "y")]
        .into_iter()
        .chain([("ches", "ch"), ("shes", "sh"), ("sses", "ss"), ("xes", "x"), ("ss", "ss"), ("us", "us"), ("s", "")]);
    let mut forms = endings.filter_map(|(plural, one)| Some(format!("{}{one}", noun.strip_suffix(plural)?)));
    forms.next().unwrap_or_else(|| noun.into())
}

/// Warnings, which may change the answer.
pub fn caveats(table: &Table) -> Vec<String> {
    table.notes.warnings().filter_map(footnote).collect()
}

/// The other notes, which tell of the choices behind the answer.
pub fn choices(table: &Table) -> Vec<String> {
    table.notes.iter().filter_map(|note| if let Note::Info(text) = note { footnote(text) } else { None }).collect()
}

/// Where the data came from, and how it was read.
pub fn provenance(table: &Table) -> Vec<(&'static str, String)> {
    (table.sources.iter().map(|(label, text)| (*label, visible(text).into_owned())))
        .chain(choices(table).into_iter().map(|note| ("Note", note)))
        .chain([("Made with", concat!("standings ", env!("CARGO_PKG_VERSION")).into())])
        .collect()
}

/// Options that a note reports as chosen, not as on offer.
const CHOICES: [(&str, &str); 3] = [
    ("by --repeats ", "by taking the "),
    ("use --repeats ", "combine repeats by taking the "),
    ("by --skip-row", "on request"),
];

/// A note without its advice on options. Its first clause is the fact itself, so that always stays.
fn footnote(note: &str) -> Option<String> {
    let note = CHOICES.iter().fold(single_spaced(note), |note, (option, words)| note.replace(option, words));
    let mut kept = String::new();
    for clause in clauses(&note) {
        match advice_at(clause) {
            None if kept.ends_with('.') || kept.ends_with(". ") => kept += &capitalised(clause),
            None => kept += clause,
            Some(at) => {
                if kept.is_empty() {
                    kept =
                        clause[..at].rfind(", ").map_or_else(|| clause.replace("--", ""), |end| clause[..end].into());
                }
                kept = format!("{}. ", kept.trim_end_matches([' ', ';', '.']));
            }
        }
    }
    let kept = kept.trim_end_matches([' ', ';', '.']);
    // A note may start with a file's or a column's name, which keeps its spelling.
    let is_word = kept.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase()));
    let sentence = if is_word { capitalised(kept) } else { kept.into() };
    (!kept.is_empty()).then(|| format!("{}{}", visible(&sentence), if kept.ends_with('?') { "" } else { "." }))
}

/// The places that are not within quotation marks, where users' own text stands.
fn unquoted(text: &str) -> impl Iterator<Item = usize> {
    let mut is_quoted = false;
    text.char_indices().filter_map(move |(at, c)| {
        is_quoted ^= c == '"';
        (!is_quoted).then_some(at)
    })
}

fn clauses(note: &str) -> Vec<&str> {
    let ends = unquoted(note).filter(|&at| [". ", "; ", "? "].iter().any(|end| note[at..].starts_with(end)));
    let cuts: Vec<usize> = [0].into_iter().chain(ends.map(|at| at + 2)).chain([note.len()]).collect();
    cuts.windows(2).map(|cut| &note[cut[0]..cut[1]]).collect()
}

fn advice_at(clause: &str) -> Option<usize> {
    unquoted(clause).find(|&at| {
        let is_option = clause[at..].strip_prefix("--").is_some_and(|name| name.starts_with(char::is_lowercase));
        (is_option && !clause[..at].ends_with(char::is_alphanumeric)) || clause[at..].starts_with("`standings ")
    })
}
