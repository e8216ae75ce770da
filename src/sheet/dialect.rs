//! How a file's bytes become text and cells.

use std::io::Read;

use encoding_rs::Encoding;

use crate::text::Delimiter;

/// How to turn a file's bytes into rows. What is `None` is found from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Dialect {
    pub delimiter: Option<Delimiter>,
    pub encoding: Option<&'static Encoding>,
    pub sheet: Option<String>,
    /// Whether a workbook's hidden rows and columns are left out.
    pub only_visible: bool,
}

/// Turns bytes into UTF-8 by their byte-order mark or the given encoding. UTF-8 passes
/// through unchecked, so that bad bytes are found with their line and not replaced.
pub fn decoded(input: impl Read, encoding: Option<&'static Encoding>) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(encoding.filter(|&encoding| encoding != encoding_rs::UTF_8))
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(input)
}
