//! The table that is studied: what was stored of it, and where that stands in its file.

use super::formula::{Place, Track};
use crate::sheet::{Orientation, Origin, cell_name};
use crate::store::{Column, Database, Dataset, Role};
use crate::text::column_letters;

pub struct Subject<'a> {
    pub database: &'a Database,
    pub dataset: &'a Dataset,
    pub origin: &'a Origin,
    /// The workbook, if the table's tab has formulas.
    pub file: Option<&'a [u8]>,
    /// Each stored row's line, from 0.
    pub lines: Vec<usize>,
    pub header_line: Option<usize>,
    pub fields: Vec<Field>,
}

/// A column of the table.
pub struct Field {
    /// The file's own column, or its row if the table lies on its side, from 0.
    pub source: usize,
    pub header: String,
    /// Whether it is headed as something that stands beside a result, as absences and targets do.
    pub is_aside: bool,
    /// Whether any column's formula reads it.
    pub is_in_a_formula: bool,
}

impl Subject<'_> {
    pub fn orientation(&self) -> Orientation {
        if self.origin.transposed { Orientation::Sideways } else { Orientation::Upright }
    }

    pub fn result(&self) -> Option<&Field> {
        self.field_of(self.dataset.own_result()?.0)
    }

    pub fn field_of(&self, column: &Column) -> Option<&Field> {
        self.fields.iter().find(|field| field.header == column.header)
    }

    fn field(&self, place: &Place, track: Track) -> Option<&Field> {
        self.fields.iter().find(|field| place.own(field.source) == track)
    }

    fn stored(&self, field: &Field) -> Option<&Column> {
        self.dataset.columns.iter().find(|column| column.header == field.header)
    }

    /// The stored column that a track is, and so one that a rule can name.
    pub fn column(&self, place: &Place, track: Track) -> Option<&Column> {
        self.stored(self.field(place, track)?)
    }

    pub fn may_hold_grades(&self, field: &Field) -> bool {
        self.stored(field).is_some_and(|column| column.role == Role::Attribute)
    }

    /// A track's header, or else where it lies: `Marks!D`.
    pub fn header(&self, place: &Place, track: Track) -> String {
        let name =
            if self.origin.transposed { format!("Row {}", track.field + 1) } else { column_letters(track.field) };
        match self.field(place, track) {
            Some(field) => field.header.clone(),
            None if track.tab == place.tab => name,
            None => format!("{}!{name}", place.book.tab_name(track.tab)),
        }
    }

    /// `D4`.
    pub fn cell(&self, field: &Field, line: usize) -> String {
        let (line, field) = (line as u32, field.source as u32);
        cell_name(if self.origin.transposed { (field, line) } else { (line, field) })
    }
}

pub fn is_of_words(column: &Column) -> bool {
    !column.holds_numbers() && !column.is_numeric
}
