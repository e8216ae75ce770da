//! An xlsx file's parts may have any name, and its relationships say which is which. Calamine and
//! our readers go by the usual names, so a file with others is given those.

use std::io::{Cursor, Read, Write};

use anyhow::Context;
use quick_xml::events::Event;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::xml::{Archive, attribute};
use crate::error::Result;
use crate::sheet::limits::MAX_PIECE_BYTES;

const ROOT: &str = "_rels/.rels";

/// `None` for a file that needs no change, or that is no xlsx file.
pub fn with_usual_names(bytes: &[u8]) -> Result<Option<Vec<u8>>> {
    let Ok(mut archive) = Archive::new(Cursor::new(bytes)) else { return Ok(None) };
    let Some(renamed) = renamed_parts(&mut archive).filter(|renamed| !renamed.is_empty()) else { return Ok(None) };
    let mut root = text(&mut archive, ROOT).context("the list of parts is missing")?;
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index)?;
        let name = String::from_utf8_lossy(part.name_raw()).into_owned();
        match renamed.iter().find(|[own, _]| own.eq_ignore_ascii_case(&name)) {
            Some([own, usual]) => {
                root = root.replace(own, usual);
                copy.raw_copy_file_rename(part, usual)?;
            }
            // No relationship leads to a part that has the usual name beside one that has another.
            None if name == ROOT || renamed.iter().any(|[_, usual]| usual.eq_ignore_ascii_case(&name)) => {}
            None => copy.raw_copy_file(part)?,
        }
    }
    copy.start_file(ROOT, SimpleFileOptions::default())?;
    copy.write_all(root.as_bytes())?;
    Ok(Some(copy.finish()?.into_inner()))
}

/// Each one's path, and its usual one.
fn renamed_parts(archive: &mut Archive) -> Option<Vec<[String; 2]>> {
    let book = target(&text(archive, ROOT)?, "/officeDocument", "").filter(|book| book.ends_with(".xml"))?;
    let (folder, name) = book.split_at(book.rfind('/').map_or(0, |slash| slash + 1));
    let list = format!("{folder}_rels/{name}.rels");
    let relationships = text(archive, &list)?;
    target(&relationships, "/worksheet", folder)?;
    let parts = [
        (Some(book.clone()), "workbook.xml"),
        (Some(list), "_rels/workbook.xml.rels"),
        (target(&relationships, "/styles", folder), "styles.xml"),
        (target(&relationships, "/sharedStrings", folder), "sharedStrings.xml"),
    ];
    let paths = parts.into_iter().filter_map(|(own, usual)| Some([own?, format!("{folder}{usual}")]));
    Some(paths.filter(|[own, usual]| !own.eq_ignore_ascii_case(usual)).collect())
}

fn text(archive: &mut Archive, path: &str) -> Option<String> {
    std::io::read_to_string(archive.by_name(path).ok()?.take(MAX_PIECE_BYTES as u64)).ok()
}

/// The path of the first part of a kind. `folder` is that of the part whose relationships these are.
fn target(relationships: &str, kind: &str, folder: &str) -> Option<String> {
    let mut xml = quick_xml::Reader::from_str(relationships);
    loop {
        match xml.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag)
                if attribute(&tag, "Type").is_some_and(|own: String| own.ends_with(kind)) =>
            {
                let path: String = attribute(&tag, "Target")?;
                let relative = || format!("{folder}{}", path.trim_start_matches("./"));
                return Some(path.strip_prefix('/').map_or_else(relative, str::to_owned));
            }
            Event::Eof => return None,
            _ => {}
        }
    }
}
