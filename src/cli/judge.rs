//! `standings judge`.

use std::io::{self, BufReader};

use super::inputs::{Files, Stored};
use super::print_notes;
use super::writing::buffered;
use crate::error::Result;
use crate::import::{Options, judge, warn_of_range};
use crate::notes::Notes;
use crate::query::Engine;
use crate::reports;
use crate::resolve::{Audience, Context};
use crate::sheet::decoded;
use crate::store::Database;

#[derive(clap::Args)]
pub struct Judge {
    #[arg(value_enum)]
    problem: Problem,
    /// Who answers
    #[arg(long, value_enum, default_value_t)]
    engine: Engine,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Problem {
    /// `n k`; n rows of k scores; `q`; q queries `x p1 … px`, with projects from 1. Prints each
    /// least productive employee's position from 1
    Team,
    /// `N M`; N rows `gold medals population`; M country numbers from 0. Prints each one's best
    /// `rank:method`
    Olympics,
}

impl Judge {
    pub fn run(&self) -> Result<()> {
        let (database, input) = (Database::in_memory()?, BufReader::new(decoded(io::stdin(), None)));
        let mut context = Context {
            presentation: Default::default(),
            is_stored: false,
            database: &database,
            inputs: &Files { has_data_file: false, stored: Stored::Open(&database), size_options: &Options::default() },
            engine: self.engine,
            conditions: &[],
            aliases: &[],
            repeats: None,
            year: None,
            audience: Audience::Programs,
            notes: Notes::default(),
            keeps_sql: false,
            has_chart: false,
            earlier_sql: String::new(),
            used: Vec::new(),
            unused: Vec::new(),
        };
        let text = match self.problem {
            Problem::Team => {
                let (dataset, queries) = judge::team(input, &database)?;
                warn_of_range(&dataset, "", &mut context.notes);
                reports::judge::team(&mut context, &dataset, queries)?
            }
            Problem::Olympics => {
                let (dataset, asked) = judge::olympics(input, &database)?;
                reports::judge::olympics(&mut context, &dataset, &asked)?
            }
        };
        print_notes(&context.notes);
        buffered(io::stdout().lock(), |out| Ok(out.write_all(text.as_bytes())?))
    }
}
