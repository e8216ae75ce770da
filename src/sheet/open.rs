//! Opens a file as CSV or as a workbook, and gives its rows either way.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use indicatif::ProgressBar;

use super::delimited::{Delimited, Input};
use super::dialect::Dialect;
use super::file_kind::{self, FileKind};
use super::origin::{Form, Origin};
use super::row::Row;
use super::{transpose, workbook};
use crate::error::Result;
use crate::limits::Held;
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
        input.by_ref().take(file_kind::START_BYTES).read_to_end(&mut start).map_err(unreadable)?;
        if workbook::is_workbook(&start) {
            workbook::load(input, &mut start).map_err(unreadable)?;
            let (origin, rows) = workbook::read(&file, &start, dialect)?;
            drop(start);
            return Self::from_rows(origin, rows, dialect);
        } else if let Some(kind) = FileKind::of_start(&start, dialect) {
            return Err(kind.refusal(&file));
        } else if dialect.sheet.is_some() {
            return Err(workbook::no_sheets(&file));
        }
        let mut text = Delimited::open(Box::new(Cursor::new(start).chain(input)), dialect).map_err(unreadable)?;
        let origin = Origin::new(file, Form::Text(text.delimiter));
        if dialect.transpose {
            let (mut rows, mut row) = (Vec::new(), Row::default());
            let mut held = Held::default();
            while rows.len() <= transpose::MOST_ROWS_READ && text.read(&mut row, &origin)? {
                // It is held twice: as it is, and turned.
                held.add(2 * row.bytes(), || origin.line(row.line), "Remove the rows that you do not rank by.")?;
                rows.push(row.clone());
            }
            return Self::from_rows(origin, rows, dialect);
        }
        text.refuse_too_many_rows(path, dialect, &origin)?;
        Ok(Self { origin, rows: Rows::Streamed(Box::new(text)) })
    }

    fn from_rows(mut origin: Origin, mut rows: Vec<Row>, dialect: &Dialect) -> Result<Self> {
        if dialect.transpose {
            rows = transpose::turned(&rows, &mut origin)?;
        }
        origin.doubts.extend(workbook::format_doubts(&rows, &origin));
        Ok(Self { origin, rows: Rows::Loaded(rows.into_iter()) })
    }

    /// Reads the next row that is not blank into `row`. False at the end.
    pub fn read(&mut self, row: &mut Row) -> Result<bool> {
        match &mut self.rows {
            Rows::Streamed(text) => text.read(row, &self.origin),
            Rows::Loaded(rows) => Ok(rows.next().map(|next| *row = next).is_some()),
        }
    }
}
