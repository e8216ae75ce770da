//! One file per format, each a function of a [`Table`] alone.

mod delimited;
mod html;
mod json;
mod markdown;
mod prose;
mod svg;
mod terminal;
mod xlsx;

use std::io::Write;
use std::path::Path;

use clap::ValueEnum;

use crate::delimiter::Delimiter;
use crate::error::{Result, wrong_usage};
use crate::notes::Note;
use crate::number::DecimalMark;
use crate::table::{Cell, Column, Style, Table};
use crate::text::{grouped, visible};
pub use terminal::Screen;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Tsv,
    Json,
    #[value(alias = "md")]
    Markdown,
    Html,
    Xlsx,
}

impl Format {
    pub fn of_file(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "txt" => Some(Self::Table),
            "htm" => Some(Self::Html),
            extension => Self::from_str(extension, true).ok(),
        }
    }
}

/// What differs between one destination or locale and another.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub screen: Option<Screen>,
    pub byte_order_mark: bool,
    pub raw_text: bool,
    pub delimiter: Option<Delimiter>,
    pub decimal: DecimalMark,
}

pub fn write(table: &Table, format: Format, settings: Settings, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Table => terminal::write(table, settings.screen, out),
        Format::Csv => delimited::write(table, Delimiter::COMMA, settings, out),
        Format::Tsv => delimited::write(table, Delimiter::TAB, settings, out),
        Format::Json => json::write(table, out),
        Format::Markdown => markdown::write(table, out),
        Format::Html => html::write(table, out),
        Format::Xlsx => xlsx::write(table, out),
    }
}

/// A piece of a document.
pub enum Part {
    /// Markdown, with its headings.
    Prose(String),
    /// The heading names a workbook's sheet; other formats have it in the prose.
    Result { heading: String, table: Box<Table> },
}

/// The title is the document's name, as in a browser's tab.
pub fn write_document(title: &str, parts: &[Part], format: Format, out: &mut dyn Write) -> Result<()> {
    match format {
        Format::Markdown => markdown::write_document(parts, out),
        _ => Err(wrong_usage(format!("{title}: a document is written as Markdown"))),
    }
}

/// How people see one column's cells.
#[derive(Clone, Copy)]
struct Display<'t> {
    column: &'t Column,
    decimals: Option<usize>,
}

impl<'t> Display<'t> {
    fn of_columns(table: &'t Table) -> Vec<Self> {
        table.columns.iter().map(|column| Self { column, decimals: column.shown_decimals() }).collect()
    }

    fn is_numeric(self) -> bool {
        self.column.style != Style::Text
    }

    fn text(self, row: usize) -> String {
        let plain = match (self.column.cell(row), self.decimals) {
            (Cell::Text(text), _) => return visible(&text).into_owned(),
            (Cell::Number(number), Some(decimals)) => format!("{number:.decimals$}"),
            (cell, _) => self.column.plain(cell).into_owned(),
        };
        if self.column.style == Style::Large { grouped(plain) } else { plain }
    }
}

/// The facts of the "About" sheet and section, short of the SQL.
fn about(table: &Table) -> Vec<(&'static str, String)> {
    let mut facts = vec![("Report", table.title.clone())];
    facts.extend(table.sources.iter().cloned());
    facts.extend(
        [("Summary", &table.lead), ("Rule", &table.rule), ("Check", &table.check)]
            .into_iter()
            .filter_map(|(label, text)| Some((label, text.clone()?))),
    );
    facts.extend(table.notes.iter().map(|note| match note {
        Note::Warning(text) => ("Warning", text.clone()),
        Note::Info(text) => ("Note", text.trim().to_owned()),
    }));
    facts.push(("Made with", concat!("standings ", env!("CARGO_PKG_VERSION")).into()));
    facts.into_iter().map(|(label, text)| (label, visible(&text).into_owned())).collect()
}

/// A series' colour as RGB: its medal's, if it is one.
fn series_colour(column_name: &str) -> u32 {
    match column_name {
        "gold" => 0xD4A017,
        "silver" => 0xA3ABB5,
        "bronze" => 0xB06F3C,
        _ => 0x3B7DC4,
    }
}
