//! Writes many files into a folder, all of them or none.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use super::{Unfinished, buffered};
use crate::error::Result;
use crate::text::{fold_case, single_spaced};

const MOST_NAME_BYTES: usize = 120;

/// A name for each file that every system allows, and that no other has in any letter case.
pub fn file_names(wanted: impl IntoIterator<Item = String>, extension: &str) -> Vec<String> {
    let mut taken = HashSet::new();
    let name = |wanted: String| {
        let plain =
            single_spaced(&wanted.replace(|c: char| crate::text::is_command(c) || "/\\:*?\"<>|".contains(c), " "));
        let plain = plain[..plain.floor_char_boundary(MOST_NAME_BYTES)].trim_matches([' ', '.', '-']);
        let start = fold_case(plain.split('.').next().unwrap_or(plain));
        let is_a_device = ["con", "prn", "aux", "nul"].contains(&&*start)
            || (start.len() == 4 && ["com", "lpt"].contains(&start.trim_end_matches(char::is_numeric)));
        let plain = if plain.is_empty() || is_a_device { format!("_{plain}") } else { plain.into() };
        let numbered = |copy: usize| {
            if copy > 1 { format!("{plain} ({copy}).{extension}") } else { format!("{plain}.{extension}") }
        };
        (1..).map(numbered).find(|name| taken.insert(fold_case(name))).unwrap_or_default()
    };
    wanted.into_iter().map(name).collect()
}

/// `fill` is given each file's place among the names. Files of those names are replaced.
pub fn write_all(folder: &Path, names: &[String], fill: impl Fn(usize, &mut dyn Write) -> Result<()>) -> Result<()> {
    let is_new = !folder.exists();
    let place = if is_new { std::path::absolute(folder)?.parent().unwrap_or(folder).to_owned() } else { folder.into() };
    let draft = tempfile::Builder::new().prefix(".standings-").tempdir_in(place)?;
    let (new, old) = (draft.path().join("new"), draft.path().join("old"));
    let _unfinished =
        Unfinished::create(draft.path().into(), || fs::create_dir(&new).and_then(|()| fs::create_dir(&old)))?;
    for (at, name) in names.iter().enumerate() {
        buffered(File::create_new(new.join(name))?, |out| fill(at, out))?;
    }
    if is_new {
        return Ok(fs::rename(new, folder)?);
    }
    // An interruption waits until this is over.
    Ok(Unfinished::create(old.clone(), || swap_in(names, &new, folder, &old)).map(drop)?)
}

fn swap_in(names: &[String], new: &Path, folder: &Path, old: &Path) -> io::Result<()> {
    let swap = |name: &String| {
        if folder.join(name).exists() {
            fs::rename(folder.join(name), old.join(name))?;
        }
        fs::rename(new.join(name), folder.join(name))
    };
    names.iter().try_for_each(swap).inspect_err(|_| {
        for name in names {
            if !new.join(name).exists() {
                fs::remove_file(folder.join(name)).ok();
            }
            fs::rename(old.join(name), folder.join(name)).ok();
        }
    })
}
