//! `standings completions` and `standings man`, both made from the help.

use std::io;
use std::path::PathBuf;

use clap::CommandFactory;

use super::Cli;
use crate::error::{Result, problem_at};
use crate::files::buffered;

#[derive(clap::Args)]
pub struct Completions {
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(&self) -> Result<()> {
        // Into memory first: the generator panics if its output fails, as a closed pipe does.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "standings", &mut script);
        buffered(io::stdout().lock(), |out| Ok(out.write_all(&script)?))
    }
}

#[derive(clap::Args)]
pub struct Man {
    /// The folder for the pages
    #[arg(long, value_name = "FOLDER")]
    into: Option<PathBuf>,
}

impl Man {
    pub fn run(&self) -> Result<()> {
        let Some(folder) = &self.into else {
            return buffered(io::stdout().lock(), |out| Ok(clap_mangen::Man::new(Cli::command()).render(out)?));
        };
        let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Cli::command(), folder));
        written.map_err(|error| {
            problem_at(folder.display(), format!("cannot be written: {error}"), "Choose another folder.")
        })
    }
}
