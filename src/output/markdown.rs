//! A Markdown table in which users' text stays text.

use std::io::Write;

use super::{Display, Part, prose};
use crate::error::Result;
use crate::table::Table;
use crate::text::{joined, visible};

pub fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    let displays = Display::of_columns(table);
    if let Some(lead) = &table.lead {
        writeln!(out, "{}\n", escaped(&visible(lead)))?;
    }
    writeln!(out, "| {} |", joined(table.names().map(|name| escaped(&visible(name))), " | "))?;
    writeln!(
        out,
        "| {} |",
        joined(displays.iter().map(|display| if display.is_numeric() { "---:" } else { "---" }), " | ")
    )?;
    for row in table.rows() {
        writeln!(out, "| {} |", joined(displays.iter().map(|display| escaped(&display.text(row))), " | "))?;
    }
    if let Some(footer) = table.footer() {
        writeln!(out, "\n{}", escaped(&visible(&footer)))?;
    }
    Ok(())
}

pub fn write_document(parts: &[Part], out: &mut dyn Write) -> Result<()> {
    for (at, part) in parts.iter().enumerate() {
        if at > 0 {
            writeln!(out)?;
        }
        match part {
            Part::Prose(text) => writeln!(out, "{}", prose::as_markdown(text).trim_matches(['\n', '\r']))?,
            Part::Result { table, .. } => write(table, out)?,
        }
    }
    Ok(())
}

pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            // An underscore inside a word starts no emphasis.
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            // These would make a link of a bare address.
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => "\\|`*[]<&~$@".contains(c),
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}
