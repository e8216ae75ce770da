//! Reads an xlsx sheet: its values through calamine, and from its XML what calamine leaves out.

use std::collections::HashMap;
use std::io::Cursor;

use anyhow::Context;
use calamine::{Reader, Xlsx};

use super::cells::{Cells, Position};
use super::faults::check_sheets;
use super::number_format::NumberFormat;
use super::xml::{Archive, Node, attribute, attribute_is, find_part, walk};
use crate::error::Result;

const TRUE: &[&str] = &["1", "true"];

pub struct Workbook<'a> {
    values: Xlsx<Cursor<&'a [u8]>>,
    archive: Archive<'a>,
    formats: Vec<NumberFormat>,
    /// By the sheet's name.
    parts: HashMap<String, String>,
    wants_calculation: bool,
}

impl<'a> Workbook<'a> {
    pub fn open(mut archive: Archive<'a>, bytes: &'a [u8]) -> Result<Self> {
        let (mut names, mut parts, mut wants_calculation) = (HashMap::<String, String>::new(), HashMap::new(), false);
        let mut sheets = 0;
        walk(&mut archive, "workbook.xml", |node| {
            match node {
                Node::Open("sheet", tag) => {
                    sheets += 1;
                    names.extend(attribute(tag, "id").zip(attribute(tag, "name")));
                }
                Node::Open("calcPr", tag) => wants_calculation = attribute_is(tag, "fullCalcOnLoad", TRUE),
                _ => {}
            }
            check_sheets(sheets)
        })?;
        walk(&mut archive, "workbook.xml.rels", |node| {
            if let Node::Open("Relationship", tag) = node {
                let name = attribute(tag, "Id").and_then(|id: String| names.remove(&id));
                parts.extend(name.zip(attribute(tag, "Target")));
            }
            Ok(())
        })?;
        let formats = formats_of_styles(&mut archive)?;
        Ok(Self { values: Xlsx::new(Cursor::new(bytes))?, archive, formats, parts, wants_calculation })
    }

    pub fn sheets(&self) -> &[calamine::Sheet] {
        self.values.sheets_metadata()
    }

    pub fn read(&mut self, name: &str, mut cells: Cells) -> Result<Cells> {
        let (mut reader, plain) = (self.values.worksheet_cells_reader(name)?, NumberFormat::default());
        while let Some((cell, style)) = reader.next_cell_with_style_id()? {
            cells.put(cell.get_position(), &cell.get_value().clone().into(), self.formats.get(style).unwrap_or(&plain));
            if !cells.has_room() {
                return Ok(cells);
            }
        }
        let part = self.parts.get(name).context("a sheet is missing")?;
        read_layout(&mut self.archive, part.trim_start_matches(['/', '.']), &mut cells)?;
        cells.has_placeholder_results &= self.wants_calculation;
        Ok(cells)
    }
}

fn formats_of_styles(archive: &mut Archive) -> Result<Vec<NumberFormat>> {
    let (mut custom, mut formats, mut in_cell_styles) = (HashMap::new(), Vec::new(), false);
    if find_part(archive, "styles.xml").is_none() {
        return Ok(formats);
    }
    walk(archive, "styles.xml", |node| {
        match node {
            Node::Open("numFmt", tag) => {
                let code: String = attribute(tag, "formatCode").unwrap_or_default();
                custom.insert(attribute(tag, "numFmtId").unwrap_or(0), NumberFormat::from_code(&code));
            }
            Node::Open("cellXfs", _) => in_cell_styles = true,
            Node::Close("cellXfs") => in_cell_styles = false,
            Node::Open("xf", tag) if in_cell_styles => {
                let id = attribute(tag, "numFmtId").unwrap_or(0);
                formats.push(custom.entry(id).or_insert_with(|| NumberFormat::built_in(id)).clone());
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(formats)
}

/// Finds what is hidden, what is merged, and the formulas that have no result.
fn read_layout(archive: &mut Archive, part: &str, cells: &mut Cells) -> Result<()> {
    let (mut next, mut at): (Position, Position) = ((0, 0), (0, 0));
    let (mut is_formula, mut is_text, mut in_value, mut has_value) = (false, false, false, false);
    let (mut value, mut only_zeros) = (String::new(), None);
    walk(archive, part, |node| {
        match node {
            _ if !cells.has_room() => {}
            Node::Open("col", tag) if attribute_is(tag, "hidden", TRUE) => {
                let first: u32 = attribute(tag, "min").unwrap_or(1);
                cells.hidden.columns.push(first.saturating_sub(1)..attribute(tag, "max").unwrap_or(first));
            }
            Node::Open("row", tag) => {
                next = (attribute(tag, "r").map_or(next.0, |line: u32| line.saturating_sub(1)), 0);
                if attribute_is(tag, "hidden", TRUE) {
                    cells.hidden.rows.push(next.0..next.0.saturating_add(1));
                }
            }
            Node::Close("row") => next.0 = next.0.saturating_add(1),
            Node::Open("c", tag) => {
                at = attribute(tag, "r").and_then(|name: String| position(&name)).unwrap_or(next);
                next.1 = at.1.saturating_add(1);
                (is_formula, has_value, is_text) = (false, false, attribute_is(tag, "t", &["str", "inlineStr"]));
                value.clear();
            }
            Node::Open("f", _) => is_formula = true,
            Node::Open("v" | "is", _) => (in_value, has_value) = (true, true),
            Node::Close("v" | "is") => in_value = false,
            Node::Text(text) if in_value && is_formula => value.push_str(text),
            // A formula may well give empty text, but not an empty number.
            Node::Close("c") if is_formula && value.is_empty() && !(is_text && has_value) => {
                cells.unsaved_formulas.push(at);
            }
            Node::Close("c") if is_formula => {
                only_zeros = Some(only_zeros.unwrap_or(true) && matches!(&*value, "0" | ""))
            }
            Node::Open("mergeCell", tag) => {
                let area: String = attribute(tag, "ref").unwrap_or_default();
                let corners = area.split_once(':').and_then(|(first, last)| position(first).zip(position(last)));
                let one_column = corners.filter(|(first, last)| first.1 == last.1);
                cells.merged.extend(one_column.map(|(first, last)| (first.0..last.0 + 1, first.1)));
            }
            _ => {}
        }
        Ok(())
    })?;
    cells.has_placeholder_results = only_zeros == Some(true);
    Ok(())
}

/// Reads a cell's name, such as B2.
fn position(name: &str) -> Option<Position> {
    let (letters, digits) = name.split_at(name.find(|c: char| !c.is_ascii_alphabetic())?);
    let next = |column: u32, letter: char| column.checked_mul(26)?.checked_add(letter.to_digit(36)? - 9);
    Some((digits.parse::<u32>().ok()?.checked_sub(1)?, letters.chars().try_fold(0, next)?.checked_sub(1)?))
}
