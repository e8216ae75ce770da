//! Streams the sheets of an ods file. Empty cells cost nothing, however often they are repeated.

use std::ops::Range;

use anyhow::ensure;
use quick_xml::events::BytesStart;

use super::book::Tab;
use super::cells::{Cells, Excess};
use super::faults::check_sheets;
use super::names::Names;
use super::number_format::{NumberFormat, duration_text, iso_duration};
use super::ods_styles::Styles;
use super::xml::{Archive, Node, attribute, attribute_is, find_part, walk};
use crate::error::Result;
use crate::limits::MAX_COLUMNS;
use crate::sheet::formulas::Formula;
use crate::sheet::limits::{MAX_REPEATED_CELLS, MAX_ROW_BYTES};
use crate::sheet::row::Stored;

pub fn read(archive: &mut Archive) -> Result<(Vec<(Tab, Cells)>, Names)> {
    let mut names = Names::default();
    let (mut styles, mut sheets) = (Styles::default(), Vec::new());
    if find_part(archive, "styles.xml").is_some() {
        walk(archive, "styles.xml", |node| {
            styles.see(&node);
            Ok(())
        })?;
    }
    let (mut open, mut repeated, mut held) = (None::<(Tab, Table)>, 0, 0);
    walk(archive, "content.xml", |node| {
        match (&node, &mut open) {
            (Node::Open("table", tag), None) => {
                let is_shown = !attribute(tag, "style-name").is_some_and(|style: String| styles.hides_table(&style));
                check_sheets(sheets.len() + 1)?;
                let table = Table { cells: Cells::beside(held), ..Table::default() };
                open = Some((Tab { name: attribute(tag, "name").unwrap_or_default(), is_shown }, table));
            }
            (Node::Open("named-range" | "named-expression", tag), tab) => {
                define(tag, tab.as_ref().map(|_| sheets.len()), &mut names)
            }
            (Node::Close("table"), Some((_, table))) if table.skipped_depth == 0 => {
                held += table.cells.bytes() + table.cells.formulas.bytes();
                sheets.extend(open.take().map(|(tab, table)| (tab, table.cells)));
            }
            (_, Some((_, table))) => table.see(&node, &styles, &mut repeated),
            (_, None) => styles.see(&node),
        }
        Ok(())
    })?;
    ensure!(open.is_none() && !sheets.is_empty(), "a sheet is missing");
    Ok((sheets, names))
}

fn define(tag: &BytesStart, tab: Option<usize>, names: &mut Names) {
    let range = attribute(tag, "cell-range-address").map(|cells: String| format!("=[{cells}]"));
    let expression = attribute(tag, "expression").map(|text: String| match text.strip_prefix("of:=") {
        Some(formula) => format!("={formula}"),
        None => format!("={text}"),
    });
    if let Some((name, meaning)) = attribute::<String>(tag, "name").zip(range.or(expression)) {
        names.define(&name, tab, Formula::of_ods(&meaning, (0, 0)));
    }
}

#[derive(Default)]
struct Table {
    cells: Cells,
    /// Each run of columns, with the style of its cells that name none.
    column_styles: Vec<(Range<u32>, Option<String>)>,
    row_style: Option<String>,
    rows: Range<u32>,
    columns: Range<u32>,
    /// The open cell's value, unless its text is all that it has.
    value: Option<(String, Stored)>,
    text: String,
    in_paragraph: bool,
    /// Whether the open cell has a formula, and so far nothing to show for it.
    awaits_result: bool,
    /// How deep the reader is in a comment, a drawing, the reading above a word, or a cell that a merged one covers.
    skipped_depth: usize,
}

impl Table {
    fn see(&mut self, node: &Node, styles: &Styles, repeated: &mut usize) {
        let is_hidden = |tag| attribute_is(tag, "visibility", &["collapse", "filter"]);
        match *node {
            Node::Open(..) if self.skipped_depth > 0 => self.skipped_depth += 1,
            Node::Close(_) if self.skipped_depth > 0 => self.skipped_depth -= 1,
            _ if !self.cells.has_room() => {}
            Node::Open(name, tag)
                if matches!(name, "annotation" | "ruby-text") || tag.name().0.starts_with("draw:") =>
            {
                self.skipped_depth = 1
            }
            Node::Open("table-column", tag) => {
                let start = self.column_styles.last().map_or(0, |(run, _)| run.end);
                let run = run_from(start, tag, "number-columns-repeated");
                self.cells.hidden.columns.extend(is_hidden(tag).then(|| run.clone()));
                if (start as usize) < MAX_COLUMNS {
                    self.column_styles.push((run, attribute(tag, "default-cell-style-name")));
                }
            }
            Node::Open("table-row", tag) => {
                (self.rows, self.columns) = (run_from(self.rows.end, tag, "number-rows-repeated"), 0..0);
                self.row_style = attribute(tag, "default-cell-style-name");
                self.cells.hidden.rows.extend(is_hidden(tag).then(|| self.rows.clone()));
            }
            Node::Open("covered-table-cell", tag) => {
                (self.columns, self.skipped_depth) = (run_from(self.columns.end, tag, "number-columns-repeated"), 1);
            }
            Node::Open("table-cell", tag) => self.open_cell(tag, styles),
            Node::Close("table-cell") => self.close_cell(repeated),
            Node::Open("p" | "h", _) => {
                (self.in_paragraph, self.awaits_result) = (true, false);
                self.text.extend((!self.text.is_empty()).then_some('\n'));
            }
            Node::Close("p" | "h") => self.in_paragraph = false,
            _ if !self.in_paragraph || self.skipped_depth > 0 || self.text.len() > MAX_ROW_BYTES => {}
            Node::Open("s", tag) => self.text += &" ".repeat(attribute(tag, "c").unwrap_or(1).min(MAX_ROW_BYTES)),
            Node::Open("tab", _) => self.text.push('\t'),
            Node::Open("line-break", _) => self.text.push('\n'),
            Node::Text(text) => self.text.push_str(text),
            _ => {}
        }
    }

    fn open_cell(&mut self, tag: &BytesStart, styles: &Styles) {
        self.columns = run_from(self.columns.end, tag, "number-columns-repeated");
        let (row, column) = (self.rows.start, self.columns.start);
        if attribute(tag, "number-columns-spanned").unwrap_or(1) == 1 {
            let rows = run_from(row, tag, "number-rows-spanned");
            self.cells.merged.extend((rows.len() > 1).then_some((rows, column)));
        }
        let of_column = self.column_styles.get(self.column_styles.partition_point(|(run, _)| run.end <= column));
        let style = attribute(tag, "style-name").or_else(|| self.row_style.clone()).or_else(|| of_column?.1.clone());
        let (plain, text) = (NumberFormat::default(), |name| attribute::<String>(tag, name));
        let format = style.and_then(|style| styles.format(&style));
        let kind = text("value-type");
        self.text.clear();
        self.value = match kind.as_deref() {
            // A cell that shows an error may hold 0 as its value.
            _ if tag.try_get_attribute("calcext:value-type").ok().flatten().is_some_and(|a| a.value == "error") => None,
            Some("percentage") if format.is_none_or(|format| !format.has_percent()) => {
                attribute(tag, "value").map(|number| NumberFormat::from_code("0%").number(number))
            }
            Some("float" | "percentage" | "currency") => {
                attribute(tag, "value").map(|number| format.unwrap_or(&plain).number(number))
            }
            Some("date") => text("date-value").map(|iso| format.unwrap_or(&plain).date(&iso)),
            Some("time") => {
                text("time-value").and_then(|iso| iso_duration(&iso)).map(|s| (duration_text(s), Stored::Duration))
            }
            Some("boolean") => text("boolean-value").map(|truth| (truth.to_uppercase(), Stored::Text)),
            _ => text("string-value").filter(|text| !text.is_empty()).map(|text| (text, Stored::Text)),
        };
        if let Some(formula) = text("formula") {
            self.cells.formulas.add((row, column), Formula::of_ods(&formula, (row, column)));
            // A formula whose result is empty text has no type either, but it has a paragraph.
            self.awaits_result = self.value.is_none() && kind.as_deref() != Some("string");
        }
    }

    fn close_cell(&mut self, repeated: &mut usize) {
        if std::mem::take(&mut self.awaits_result) {
            self.cells.unsaved_formulas.push((self.rows.start, self.columns.start));
        }
        let (text, stored) = self.value.take().unwrap_or_else(|| (std::mem::take(&mut self.text), Stored::Text));
        if text.trim().is_empty() {
            return;
        }
        // Long text counts as several cells, as it takes their memory.
        let copies = self.rows.len().saturating_mul(self.columns.len()).saturating_sub(1);
        let total = repeated.saturating_add(copies.saturating_mul(1 + text.len() / 32));
        if total > MAX_REPEATED_CELLS {
            self.cells.excess = Some(Excess::Repeats);
            return;
        }
        *repeated = total;
        for at in itertools::iproduct!(self.rows.clone(), self.columns.clone()) {
            self.cells.set(at, &text, stored);
        }
    }
}

fn run_from(start: u32, tag: &BytesStart, length: &str) -> Range<u32> {
    start..start.saturating_add(attribute(tag, length).unwrap_or(1))
}
