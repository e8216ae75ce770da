//! Reads an xlsx workbook's defined names and its tables.

use super::names::{NamedTable, Names};
use super::xml::{Archive, Node, attribute, find_part, walk};
use crate::error::Result;
use crate::limits::MAX_COLUMNS;
use crate::sheet::area::Area;
use crate::sheet::formulas::Formula;

/// Finding a table's part takes a pass over the names of all parts.
const MOST_TABLES: usize = 500;

/// `sheet_parts` are in the order of the tabs.
pub fn read<'p>(archive: &mut Archive, sheet_parts: impl Iterator<Item = &'p str>) -> Result<Names> {
    let mut names = Names::default();
    let mut open: Option<(String, Option<usize>, String)> = None;
    walk(archive, "workbook.xml", |node| {
        match node {
            Node::Open("definedName", tag) => {
                open = attribute(tag, "name").map(|name| (name, attribute(tag, "localSheetId"), String::new()));
            }
            Node::Text(text) if let Some((.., meaning)) = &mut open => meaning.push_str(text),
            Node::Close("definedName") if let Some((name, tab, meaning)) = open.take() => {
                names.define(&name, tab, Formula::of_excel(&meaning, (0, 0)));
            }
            _ => {}
        }
        Ok(())
    })?;
    let mut tables = Vec::new();
    for (tab, part) in sheet_parts.enumerate() {
        tables.extend(table_parts(archive, part)?.into_iter().map(|part| (tab, part)));
    }
    tables.into_iter().take(MOST_TABLES).try_for_each(|(tab, part)| add_table(archive, &part, tab, &mut names))?;
    Ok(names)
}

fn table_parts(archive: &mut Archive, sheet_part: &str) -> Result<Vec<String>> {
    let relationships = format!("/{}.rels", sheet_part.rsplit('/').next().unwrap_or_default());
    let mut parts = Vec::new();
    if find_part(archive, &relationships).is_none() {
        return Ok(parts);
    }
    walk(archive, &relationships, |node| {
        if let Node::Open("Relationship", tag) = node
            && attribute(tag, "Type").is_some_and(|kind: String| kind.ends_with("/table"))
            && parts.len() < MOST_TABLES
        {
            parts.extend(attribute(tag, "Target").map(|part: String| part.trim_start_matches(['/', '.']).to_owned()));
        }
        Ok(())
    })?;
    Ok(parts)
}

fn add_table(archive: &mut Archive, part: &str, tab: usize, names: &mut Names) -> Result<()> {
    let mut found: Option<(String, NamedTable)> = None;
    walk(archive, part, |node| {
        match node {
            Node::Open("table", tag) => {
                let header_rows: u16 = attribute(tag, "headerRowCount").unwrap_or(1);
                let total_rows: u16 = attribute(tag, "totalsRowCount").unwrap_or(0);
                let table = attribute(tag, "ref").map(|Area { rows, columns }| NamedTable {
                    tab,
                    data_rows: rows.start + usize::from(header_rows)..rows.end.saturating_sub(total_rows.into()),
                    rows,
                    first_column: columns.start,
                    headers: Vec::new(),
                });
                found = attribute(tag, "displayName").zip(table);
            }
            Node::Open("tableColumn", tag) if let Some((_, table)) = &mut found => {
                let header: String = attribute(tag, "name").unwrap_or_default();
                // A line break is escaped here, and not in formulas.
                table.headers.extend((table.headers.len() < MAX_COLUMNS).then(|| header.replace("_x000a_", "\n")));
            }
            _ => {}
        }
        Ok(())
    })?;
    found.into_iter().for_each(|(name, table)| names.add_table(&name, table));
    Ok(())
}
