//! Checks a zipped workbook's checksums and sizes, before any parser trusts it.

use std::io::Read;

use anyhow::ensure;

use super::faults::check_size;
use super::xml::Archive;
use crate::error::Result;
use crate::sheet::limits::{MAX_PIECE_BYTES, MAX_SHARED_TEXT_BYTES, MAX_UNPACKED_BYTES};

const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
/// The fixed fields of a part's entry in the directory, and of the header before its data.
const ENTRY_BYTES: usize = 46;
const HEADER_BYTES: usize = 30;

/// Returns the size of the text that cells share.
pub fn check(archive: &mut Archive, bytes: &[u8]) -> Result<usize> {
    let mut shared_text = 0;
    let (mut unpacked, mut last_entry, mut buffer) = (0_u64, 0, vec![0; 64 << 10]);
    for index in 0..archive.len() {
        let mut part = archive.by_index(index)?;
        ensure!(is_named_alike(bytes, part.header_start(), part.name_raw()), "a part has two names");
        last_entry = last_entry.max(part.central_header_start() as usize);
        let (name, size) = (String::from_utf8_lossy(part.name_raw()).to_lowercase(), part.size());
        unpacked = unpacked.saturating_add(size);
        check_size("the unpacked workbook", unpacked, MAX_UNPACKED_BYTES)?;
        if name.ends_with("sharedstrings.xml") {
            check_size("the workbook's text", size, MAX_SHARED_TEXT_BYTES)?;
            shared_text = shared_text.max(size as usize);
        } else if ["styles.xml", "workbook.xml", ".rels"].iter().any(|ending| name.ends_with(ending)) {
            check_size("the list of styles or sheets", size, MAX_PIECE_BYTES)?;
        }
        // The checksum is compared at a part's end, which a parser need not reach.
        let (mut read, mut since_tag) = (0, 0);
        while let count @ 1.. = part.read(&mut buffer)? {
            read += count as u64;
            ensure!(read <= size, "a part is longer than it says");
            if name.ends_with(".xml") {
                since_tag = memchr::memrchr(b'<', &buffer[..count]).map_or(since_tag + count, |at| count - at);
                check_size("one cell", since_tag as u64, MAX_PIECE_BYTES)?;
            }
        }
    }
    let rest = bytes.get(last_entry + ENTRY_BYTES..).unwrap_or_default();
    ensure!(memchr::memmem::find(rest, DIRECTORY_ENTRY).is_none(), "a part is not listed");
    Ok(shared_text)
}

/// No checksum covers a name, and a workbook that has lost its styles reads 85% as 0.85.
fn is_named_alike(bytes: &[u8], header: u64, listed: &[u8]) -> bool {
    let own = || {
        let (fields, rest) = bytes.get(header as usize..)?.split_first_chunk::<HEADER_BYTES>()?;
        rest.get(..u16::from_le_bytes([fields[26], fields[27]]).into())
    };
    let plain = |name: &[u8]| String::from_utf8_lossy(name).replace('\\', "/");
    // Other letters may be in two encodings.
    own().is_some_and(|own| plain(own) == plain(listed) || !(own.is_ascii() || listed.is_ascii()))
}
