//! Tells the kinds of workbook from each other, and from other files in the same containers.

use std::io::{Cursor, Read};

use calamine::{SheetType, SheetVisible};

use super::cells::Cells;
use super::faults::{check_size, guarded};
use super::names::Names;
use super::xml::{Archive, find_part};
use super::{archive, ods, xls, xlsx};
use crate::error::Result;
use crate::sheet::file_kind::FileKind;
use crate::sheet::limits::{FREE_BYTES, MAX_WORKBOOK_BYTES};

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_DOCUMENT: &[u8] = b"\xD0\xCF\x11\xE0";

pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(ZIP) || start.starts_with(COMPOUND_DOCUMENT)
}

#[derive(Clone)]
pub struct Tab {
    pub name: String,
    pub is_shown: bool,
}

enum Source<'a> {
    Xlsx(Box<xlsx::Workbook<'a>>),
    Xls(Box<xls::Workbook<'a>>),
    Ods(Vec<Cells>, Names),
}

pub struct Book<'a> {
    pub tabs: Vec<Tab>,
    file: &'a str,
    source: Source<'a>,
    /// Roughly the memory of the file and its shared text.
    own_bytes: usize,
}

impl<'a> Book<'a> {
    pub fn open(file: &'a str, bytes: &'a [u8]) -> Result<Self> {
        guarded(file, || check_size("the workbook", bytes.len() as u64, MAX_WORKBOOK_BYTES))?;
        if let Some(kind) = guarded(file, || Ok(other_kind(bytes)))? {
            return Err(kind.refusal(file));
        }
        let (tabs, source, shared_text) = guarded(file, || Self::parse(bytes))?;
        Ok(Self { tabs, file, source, own_bytes: bytes.len() + 3 * shared_text })
    }

    /// With the size of the text that cells share.
    fn parse(bytes: &'a [u8]) -> Result<(Vec<Tab>, Source<'a>, usize)> {
        if !bytes.starts_with(ZIP) {
            let book = xls::Workbook::open(bytes)?;
            return Ok((tabs(book.sheets()), Source::Xls(Box::new(book)), 0));
        }
        let mut archive = Archive::new(Cursor::new(bytes))?;
        let shared_text = archive::check(&mut archive, bytes)?;
        if find_part(&archive, "workbook.xml").is_some() {
            let book = xlsx::Workbook::open(archive, bytes)?;
            return Ok((tabs(book.sheets()), Source::Xlsx(Box::new(book)), shared_text));
        }
        let (sheets, names) = ods::read(&mut archive)?;
        let (tabs, sheets) = sheets.into_iter().unzip();
        Ok((tabs, Source::Ods(sheets, names), 0))
    }

    /// They can be taken once.
    pub fn take_names(&mut self) -> Result<Names> {
        guarded(self.file, || match &mut self.source {
            Source::Xlsx(book) => book.names(),
            Source::Xls(book) => Ok(book.names()),
            Source::Ods(_, names) => Ok(std::mem::take(names)),
        })
    }

    pub fn shown(&self) -> Vec<usize> {
        (0..self.tabs.len()).filter(|&index| self.tabs[index].is_shown).collect()
    }

    /// A sheet's cells, which can be taken once. `held` is the memory of those that the caller keeps.
    pub fn take(&mut self, index: usize, held: usize) -> Result<Cells> {
        let (name, held) = (&self.tabs[index].name, held + self.own_bytes.saturating_sub(FREE_BYTES));
        let mut cells = guarded(self.file, || match &mut self.source {
            Source::Xlsx(book) => book.read(name, Cells::beside(held)),
            Source::Xls(book) => book.read(index, name, Cells::beside(held)),
            Source::Ods(sheets, _) => Ok(std::mem::take(&mut sheets[index])),
        })?;
        cells.unsaved_formulas.sort_unstable();
        Ok(cells)
    }
}

fn tabs(sheets: &[calamine::Sheet]) -> Vec<Tab> {
    let is_shown =
        |sheet: &calamine::Sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet;
    sheets.iter().map(|sheet| Tab { name: sheet.name.clone(), is_shown: is_shown(sheet) }).collect()
}

fn other_kind(bytes: &[u8]) -> Option<FileKind> {
    if !bytes.starts_with(ZIP) {
        let document = cfb::CompoundFile::open(Cursor::new(bytes)).ok()?;
        let streams = [("WordDocument", FileKind::Document), ("EncryptedPackage", FileKind::Locked)];
        return streams.into_iter().find(|(stream, _)| document.exists(stream)).map(|(_, kind)| kind);
    }
    let mut archive = Archive::new(Cursor::new(bytes)).ok()?;
    let mut media_type = String::new();
    if let Ok(part) = archive.by_name("mimetype") {
        part.take(100).read_to_string(&mut media_type).ok()?;
    }
    let has = |part| find_part(&archive, part).is_some();
    if has("word/document.xml") || media_type.contains("opendocument.text") {
        Some(FileKind::Document)
    } else if has("workbook.bin") {
        Some(FileKind::BinaryWorkbook)
    } else if has(".iwa") {
        Some(FileKind::Numbers)
    } else {
        (!has("workbook.xml") && !has("content.xml")).then_some(FileKind::Zip)
    }
}
