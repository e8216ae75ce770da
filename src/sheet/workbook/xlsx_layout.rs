//! Reads from an xlsx sheet's XML what calamine leaves out.

use std::collections::HashMap;

use super::cells::Cells;
use super::xml::{Archive, Node, TRUE, attribute, attribute_is, has_any, walk};
use crate::error::Result;
use crate::sheet::area::{Position, position};
use crate::sheet::formulas::Formula;
use crate::sheet::limits::MAX_CELL_BYTES;

/// Finds what is hidden, what is merged, and the formulas.
pub fn read(archive: &mut Archive, part: &str) -> Result<Cells> {
    // The values, which are read meanwhile, may take nearly all of the memory.
    let mut cells = Cells::beside(MAX_CELL_BYTES / 4 * 3);
    if !has_any(archive, part, &["hidden", "mergeCell", "<f", ":f"])? {
        return Ok(cells);
    }
    let (mut next, mut at): (Position, Position) = ((0, 0), (0, 0));
    let (mut is_formula, mut is_text, mut in_value, mut has_value) = (false, false, false, false);
    let (mut value, mut only_zeros) = (String::new(), None);
    // The text of the formula that is open, and the number by which other cells share it.
    let mut open_formula: Option<(String, Option<u32>)> = None;
    let mut shared: HashMap<u32, Formula> = HashMap::new();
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
            Node::Open("f", tag) => {
                is_formula = true;
                open_formula = cells.formulas.has_room().then(|| (String::new(), attribute(tag, "si")));
            }
            Node::Text(text) if let Some((formula, _)) = &mut open_formula => formula.push_str(text),
            Node::Close("f") if let Some((text, number)) = open_formula.take() => {
                let own = (!text.is_empty()).then(|| Formula::of_excel(&text, at));
                shared.extend(number.zip(own.clone()));
                if let Some(formula) = own.or_else(|| shared.get(&number?).cloned()) {
                    cells.formulas.add(at, formula);
                }
            }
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
    Ok(cells)
}
