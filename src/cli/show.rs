//! `standings show`.

use std::path::Path;

use super::destination::Output;
use super::stored;
use crate::error::Result;
use crate::reports::describe;

#[derive(clap::Args)]
pub struct Show {
    /// The dataset
    name: String,
    #[command(flatten)]
    output: Output,
}

impl Show {
    pub fn run(&self, db: &Path) -> Result<()> {
        let destination = self.output.for_table(db)?;
        let table = {
            let database = stored(db)?;
            let dataset = database.dataset(&self.name)?;
            destination.spare_sources(&dataset)?;
            describe::table(&database, &dataset, &super::from_here(&dataset.source))?
        };
        destination.write_table(&table)
    }
}
