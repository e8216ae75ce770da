//! Reads an xlsx workbook: its sheets, its number formats and, through calamine, its values.

use std::collections::HashMap;
use std::io::Cursor;
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::Context;
use calamine::{Cell, DataRef, Reader, Xlsx};

use super::cells::Cells;
use super::faults::check_sheets;
use super::names::Names;
use super::number_format::NumberFormat;
use super::xml::{Archive, Node, TRUE, attribute, attribute_is, find_part, walk};
use super::{xlsx_layout, xlsx_names};
use crate::error::{Result, finished};

/// Cells, each with its style.
type Run<'b> = Vec<(Cell<DataRef<'b>>, usize)>;
const BYTES_A_RUN: usize = 100_000;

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

    pub fn names(&mut self) -> Result<Names> {
        let parts = self.values.sheets_metadata().iter().map(|sheet| self.parts.get(&sheet.name));
        xlsx_names::read(&mut self.archive, parts.map(|part| part.map_or("", String::as_str)))
    }

    pub fn read(&mut self, name: &str, mut cells: Cells) -> Result<Cells> {
        let part = self.parts.get(name).context("a sheet is missing")?.trim_start_matches(['/', '.']);
        let plain = NumberFormat::default();
        let (sender, runs) = sync_channel::<Run>(4);
        let layout = std::thread::scope(|threads| {
            let layout = threads.spawn(|| xlsx_layout::read(&mut self.archive, part));
            threads.spawn(|| {
                for (cell, style) in runs.into_iter().flatten() {
                    let format = self.formats.get(style).unwrap_or(&plain);
                    cells.put(cell.get_position(), &cell.get_value().clone().into(), format);
                    if !cells.has_room() {
                        break;
                    }
                }
            });
            // Calamine may panic, which only this thread is ready for.
            send_values(&mut self.values, name, sender).and(finished(layout))
        })?;
        cells.add_layout(layout);
        cells.has_placeholder_results &= self.wants_calculation;
        Ok(cells)
    }
}

/// Sends a sheet's cells until they end or are no longer wanted.
fn send_values<'b>(book: &'b mut Xlsx<Cursor<&[u8]>>, sheet: &str, sender: SyncSender<Run<'b>>) -> Result<()> {
    let mut reader = book.worksheet_cells_reader(sheet)?;
    let (mut run, mut bytes) = (Vec::new(), 0);
    while let Some(cell) = reader.next_cell_with_style_id()? {
        bytes += size_of_val(&cell) + if let DataRef::String(text) = cell.0.get_value() { text.len() } else { 0 };
        run.push(cell);
        if bytes > BYTES_A_RUN {
            bytes = 0;
            if sender.send(std::mem::take(&mut run)).is_err() {
                break;
            }
        }
    }
    sender.send(run).ok();
    Ok(())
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
