//! `standings look`.

use std::path::{Path, PathBuf};

use super::destination::Output;
use super::reading::Reading;
use super::{print_notes, progress, with_command};
use crate::error::Result;
use crate::import;
use crate::publish::Audience;
use crate::reports::look;

#[derive(clap::Args)]
pub struct Look {
    /// A CSV, xlsx, xls or ods file; - is standard input
    file: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Look {
    pub fn run(&self, db: &Path) -> Result<()> {
        let destination = self.output.for_table(db)?;
        destination.spare_input(&self.file)?;
        let mut seen = import::Look::of(&self.file, &self.reading.options(), &progress::of_reading(&self.file))?;
        match destination.audience() {
            Audience::Programs => destination.write_table(&look::roles(&seen))?,
            _ => destination.write_tables(vec![look::picture(&seen), look::roles(&seen)])?,
        }
        print_notes(&seen.notes.only_warnings());
        if let Some(fault) = seen.fault.take() {
            super::print_failure("warning", &with_command(fault));
        }
        Ok(())
    }
}
