//! Users' text as SQL literals and names, on one line and free of control characters.

use crate::text::{is_command, visible};

pub fn literal(text: &str) -> String {
    if !text.contains(is_command) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let hex: String = text.bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("CAST(x'{hex}' AS TEXT)")
}

pub fn identifier(text: &str) -> String {
    format!("\"{}\"", visible(text).replace('"', "\"\""))
}
