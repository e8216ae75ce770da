//! `standings audit`.

use std::path::{Path, PathBuf};

use super::destination::Output;
use super::inputs::{Files, Stored};
use super::reading::Reading;
use super::{print_notes, progress};
use crate::contest::Context;
use crate::error::{Result, Special};
use crate::files::{bare_name, file_name};
use crate::import::{Import, Sources};
use crate::notes::Notes;
use crate::publish::Audience;
use crate::query::{Engine, Engines};
use crate::reports::audit;
use crate::store::{Database, Kind, NewDataset};
use crate::workings::Reach;

#[derive(clap::Args)]
pub struct Audit {
    /// A score sheet: a CSV, xlsx, xls or ods file; - is standard input
    file: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Audit {
    pub fn run(&self, db: &Path) -> Result<()> {
        let destination = self.output.for_table(db)?;
        destination.spare_input(&self.file)?;
        let options = self.reading.options();
        let database = Database::in_memory()?;
        let mut notes = Notes::default();
        let (dataset, study, mut origin) =
            Import::open(&[Kind::Scores], &self.file, &options, &progress::of_reading(&self.file))
                .and_then(|import| {
                    let origin = import.origin().clone();
                    let (dataset, study) =
                        import.study(&database, NewDataset::scratch(&self.file), Reach::EveryColumn, &mut notes)?;
                    Ok((dataset, study, origin))
                })
                .map_err(|error| Sources::mended(error, &[Kind::Scores], std::slice::from_ref(&self.file), &options))?;
        origin.file = if destination.is_export() { bare_name(&self.file) } else { file_name(&self.file) };
        let inputs = Files { stored: Stored::At(db), size_options: &options, has_data_file: true };
        let mut context = Context::plain(Engines::new(&database, Engine::Both), &inputs);
        context.presentation.audience = destination.audience();
        let table = audit::table(&mut context, &dataset, &study, &origin.to_string())?;

        notes.drop_doubts_of_projects();
        let mut notes = notes.only_warnings();
        if destination.audience() == Audience::Programs {
            table.footer().into_iter().for_each(|footer| notes.info(footer));
        }
        print_notes(&notes);
        destination.write_table(&table)?;
        if study.count() > 0 { Err(Special::Findings.into()) } else { Ok(()) }
    }
}
