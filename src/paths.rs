//! Files as messages name them.

use std::io;
use std::path::Path;

use crate::error::{Error, problem_at};
use crate::text::visible;

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn file_name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { visible(&path.to_string_lossy()).into_owned() }
}

pub fn unreadable(file: &str, error: &io::Error) -> Error {
    problem_at(file, format!("cannot be read: {error}"), "Check the file's name and permissions.")
}

/// A file's name without its folders.
pub fn bare_name(path: &Path) -> String {
    file_name(path.file_name().map_or(path, Path::new))
}
