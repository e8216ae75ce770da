//! `standings drop`.

use std::path::Path;

use super::{print_notes, stored};
use crate::error::Result;
use crate::notes::Notes;
use crate::store::Database;
use crate::text::quoted;

#[derive(clap::Args)]
pub struct Drop {
    /// The dataset
    name: String,
}

impl Drop {
    pub fn run(&self, db: &Path) -> Result<()> {
        stored(db)?;
        let dropped = Database::write(db, |database| {
            let dataset = database.dataset(&self.name)?;
            database.remove(&dataset).map(|()| dataset.name)
        })?;
        let mut notes = Notes::default();
        notes.info(format!("Dropped {}.", quoted(&dropped)));
        if let Err(error) = Database::compact(db) {
            notes.warn(format!("the file was not made smaller ({error}); later imports will reuse the space."));
        }
        print_notes(&notes);
        Ok(())
    }
}
