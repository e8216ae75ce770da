//! A CSV file or a workbook, as rows of cells that know their position.

mod delimited;
mod delimiter;
mod percent_cells;
mod records;
mod row;
mod workbook;

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::Encoding;
use indicatif::ProgressBar;

use crate::error::{Error, Result, problem_at};
use crate::text::{grouped, quoted, visible};
use delimited::Delimited;
pub use delimiter::Delimiter;
pub use row::Row;

pub const MAX_COLUMNS: usize = 1_900;
pub const MAX_ROWS: usize = 20_000_000;
const MAX_ROW_BYTES: usize = 1 << 20;

/// How to turn a file's bytes into rows. What is `None` is found from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    pub delimiter: Option<Delimiter>,
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Form {
    Text(Delimiter),
    Workbook { sheet: String, others: Vec<String> },
}

/// Where rows come from, as messages name it.
#[derive(Clone, Debug)]
pub struct Origin {
    pub file: String,
    pub form: Form,
}

impl Origin {
    /// "line" or "row", whichever the user sees numbered in their editor.
    pub fn line_word(&self) -> &'static str {
        match self.form {
            Form::Text(_) => "line",
            Form::Workbook { .. } => "row",
        }
    }

    pub fn line(&self, line: usize) -> String {
        format!("{self}, {} {line}", self.line_word())
    }

    pub fn cell(&self, line: usize, header: &str) -> String {
        format!("{}, column {}", self.line(line), quoted(header))
    }

    fn too_many_rows(&self) -> Error {
        let what = format!("more rows than the limit of {}", grouped(MAX_ROWS));
        problem_at(self, what, "Split the file, or leave out the rows that do not compete.")
    }

    fn too_many_columns(&self, line: usize) -> Error {
        let what = format!("more columns than the limit of {}", grouped(MAX_COLUMNS));
        problem_at(self.line(line), what, "Remove the columns that you do not rank by.")
    }

    fn row_too_long(&self, line: usize) -> Error {
        let remedy = "Check that this is a table, with a line end after each row.";
        problem_at(self.line(line), "the row is longer than the limit of 1 MiB", remedy)
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.form {
            Form::Text(_) => out.write_str(&self.file),
            Form::Workbook { sheet, .. } => write!(out, "{}, sheet {}", self.file, quoted(sheet)),
        }
    }
}

type Input = Box<dyn Read + Send>;

enum Rows {
    Streamed(Box<Delimited>),
    Loaded(std::vec::IntoIter<Row>),
}

pub struct Sheet {
    pub origin: Origin,
    rows: Rows,
}

impl Sheet {
    /// Opens a file, or standard input for `-`. The content decides the format, not the name.
    pub fn open(path: &Path, dialect: &Dialect, progress: &ProgressBar) -> Result<Self> {
        let file = file_name(path);
        let unreadable = |error| unreadable(&file, &error);
        let mut input: Input = if is_standard_input(path) {
            Box::new(progress.wrap_read(io::stdin()))
        } else {
            let opened = File::open(path).map_err(unreadable)?;
            progress.set_length(opened.metadata().map_err(unreadable)?.len());
            Box::new(progress.wrap_read(opened))
        };
        let mut start = Vec::new();
        input.by_ref().take(8).read_to_end(&mut start).map_err(unreadable)?;
        if workbook::is_workbook(&start) {
            input.read_to_end(&mut start).map_err(unreadable)?;
            return Self::from_workbook(file, &start, dialect);
        }
        let sheet = Self::from_text(file, Box::new(Cursor::new(start).chain(input)), dialect)?;
        if let Rows::Streamed(text) = &sheet.rows {
            text.refuse_too_many_rows(path, dialect, &sheet.origin)?;
        }
        Ok(sheet)
    }

    fn from_workbook(file: String, bytes: &[u8], dialect: &Dialect) -> Result<Self> {
        let (origin, rows) = workbook::read(file, bytes, dialect.sheet.as_deref())?;
        Ok(Self { origin, rows: Rows::Loaded(rows.into_iter()) })
    }

    fn from_text(file: String, input: Input, dialect: &Dialect) -> Result<Self> {
        if dialect.sheet.is_some() {
            return Err(problem_at(file, "this is a text file, so it has no sheets", "Leave out --sheet."));
        }
        let text = Delimited::open(input, dialect).map_err(|error| unreadable(&file, &error))?;
        let origin = Origin { file, form: Form::Text(text.delimiter) };
        Ok(Self { origin, rows: Rows::Streamed(Box::new(text)) })
    }

    /// Reads the next row that is not blank into `row`. False at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        match &mut self.rows {
            Rows::Streamed(text) => text.read(row, &self.origin),
            Rows::Loaded(rows) => Ok(rows.next().map(|next| *row = next).is_some()),
        }
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// A path as messages show it.
pub fn file_name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { visible(&path.to_string_lossy()).into_owned() }
}

pub fn unreadable(file: &str, error: &io::Error) -> Error {
    problem_at(file, format!("cannot be read: {error}"), "Check the file's name and permissions.")
}

/// Turns bytes into UTF-8 by their byte-order mark or the given encoding. UTF-8 passes
/// through unchecked, so that bad bytes are found with their line and not replaced.
pub fn decoded(input: impl Read, encoding: Option<&'static Encoding>) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(encoding.filter(|&encoding| encoding != encoding_rs::UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}
