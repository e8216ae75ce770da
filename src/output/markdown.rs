//! A Markdown table in which users' text stays text.

use std::io::Write;

use super::prose::Prose;
use super::{Part, View, words};
use crate::error::Result;
use crate::table::Table;
use crate::text::{joined, visible};

pub fn write(table: &Table, out: &mut dyn Write) -> Result<()> {
    let views = View::of_columns(table);
    if let Some(title) = &table.given_title {
        writeln!(out, "**{}**\n", escaped(visible(title).trim()))?;
    }
    if let Some(lead) = &table.lead {
        writeln!(out, "{}\n", paragraph(lead))?;
    }
    table.sentences.iter().try_for_each(|sentence| writeln!(out, "1. {}", paragraph(sentence)))?;
    if !views.is_empty() {
        writeln!(out, "| {} |", joined(table.names().map(|name| escaped(&visible(name))), " | "))?;
        writeln!(
            out,
            "| {} |",
            joined(views.iter().map(|view| if view.is_numeric() { "---:" } else { "---" }), " | ")
        )?;
    }
    for row in table.rows() {
        let cell = |view: &View| match escaped(&view.text(row)) {
            text if table.is_highlighted(row) && !text.trim().is_empty() => format!("**{}**", text.trim()),
            text => text,
        };
        writeln!(out, "| {} |", joined(views.iter().map(cell), " | "))?;
    }
    if let Some(caption) = &table.caption {
        writeln!(out, "\n{}", paragraph(caption))?;
    }
    if let Some(footer) = table.footer() {
        writeln!(out, "\n{}", paragraph(&footer))?;
    }
    for (at, line) in table.outline.iter().enumerate() {
        // Another bullet keeps this list apart from the notes.
        writeln!(out, "{}{}* {}", if at == 0 { "\n" } else { "" }, "  ".repeat(line.depth), paragraph(&line.text))?;
    }
    for (at, note) in words::caveats(table).into_iter().chain(words::choices(table)).enumerate() {
        writeln!(out, "{}- {}", if at == 0 { "\n" } else { "" }, paragraph(&note))?;
    }
    Ok(())
}

pub fn write_document(parts: &[Part], out: &mut dyn Write) -> Result<()> {
    let prose = Prose::of(parts);
    for (at, part) in parts.iter().enumerate() {
        if at > 0 {
            writeln!(out)?;
        }
        match part {
            Part::Prose(text) => writeln!(out, "{}", prose.as_markdown(text).trim_matches(['\n', '\r']))?,
            Part::Result { table, .. } => write(table, out)?,
        }
    }
    Ok(())
}

/// At the start of a line, more signs are markup: those of a heading, a quotation or a list.
fn paragraph(text: &str) -> String {
    let mut text = escaped(visible(text).trim());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let signs: &[&str] = if digits > 0 { &[". ", ") "] } else { &["#", ">", "-", "+"] };
    if signs.iter().any(|sign| text[digits..].starts_with(sign)) {
        text.insert(digits, '\\');
    }
    text
}

/// An address is set as code, because some readers link one however it is escaped.
pub fn escaped(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || "`|<>[]()\\\"".contains(c);
    let escape = |piece: &str| {
        let word = piece.trim_end_matches(is_gap);
        let is_mail = word.split_once('@').is_some_and(|(name, host)| !name.is_empty() && host.contains('.'));
        if is_mail || word.contains("://") || word.to_lowercase().contains("www.") {
            format!("`{word}`{}", without_markup(&piece[word.len()..]))
        } else {
            without_markup(piece)
        }
    };
    text.split_inclusive(is_gap).map(escape).collect()
}

fn without_markup(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            // An underscore inside a word starts no emphasis.
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            _ => "\\|`*[]<&~$@".contains(c),
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}
