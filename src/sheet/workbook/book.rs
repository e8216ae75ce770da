//! Tells the kinds of workbook from each other, and from other files in the same containers.

use std::io::{Cursor, Read};

use calamine::{Reader, SheetType, SheetVisible, Xls, Xlsx};

use super::cells::Cells;
use super::xml::{Archive, find_part};
use super::{damaged, ods, xls, xlsx};
use crate::error::Result;
use crate::sheet::file_kind::FileKind;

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
    Xlsx(Box<Xlsx<Cursor<&'a [u8]>>>, Archive<'a>),
    Xls(Box<Xls<Cursor<&'a [u8]>>>, &'a [u8]),
    Ods(Vec<Cells>),
}

pub struct Book<'a> {
    pub tabs: Vec<Tab>,
    source: Source<'a>,
}

impl<'a> Book<'a> {
    pub fn open(file: &str, bytes: &'a [u8]) -> Result<Self> {
        match other_kind(bytes) {
            Some(kind) => Err(kind.refusal(file)),
            None => Self::parse(bytes).map_err(|cause| damaged(file, cause)),
        }
    }

    fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(ZIP) {
            let book = Xls::new(Cursor::new(bytes))?;
            return Ok(Self { tabs: tabs(book.sheets_metadata()), source: Source::Xls(Box::new(book), bytes) });
        }
        let mut archive = Archive::new(Cursor::new(bytes))?;
        if find_part(&archive, "workbook.xml").is_some() {
            let book = Xlsx::new(Cursor::new(bytes))?;
            return Ok(Self { tabs: tabs(book.sheets_metadata()), source: Source::Xlsx(Box::new(book), archive) });
        }
        let (tabs, sheets) = ods::read(&mut archive)?.into_iter().unzip();
        Ok(Self { tabs, source: Source::Ods(sheets) })
    }

    pub fn shown(&self) -> Vec<usize> {
        (0..self.tabs.len()).filter(|&index| self.tabs[index].is_shown).collect()
    }

    /// A sheet's cells, which can be taken once.
    pub fn take(&mut self, index: usize) -> Result<Cells> {
        let name = &self.tabs[index].name;
        match &mut self.source {
            Source::Xlsx(book, archive) => xlsx::read(book, archive, name),
            Source::Xls(book, bytes) => xls::read(book, bytes, index, name),
            Source::Ods(sheets) => Ok(std::mem::take(&mut sheets[index])),
        }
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
