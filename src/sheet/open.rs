//! Opens a file as CSV or as a workbook, and gives its rows either way.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use indicatif::ProgressBar;

use super::delimited::{Delimited, Input};
use super::dialect::Dialect;
use super::origin::{Form, Origin};
use super::row::Row;
use super::workbook;
use crate::error::{Result, problem_at};
use crate::paths::{file_name, is_standard_input, unreadable};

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
        let origin = Origin { file, form: Form::Text(text.delimiter), doubts: Vec::new() };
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
