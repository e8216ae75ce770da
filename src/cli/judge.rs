//! `standings judge`.

use std::io::{self, BufReader};

use super::destination::buffered;
use super::print_notes;
use crate::error::Result;
use crate::import::{judge, warn_of_range};
use crate::notes::Notes;
use crate::query::spec::{
    Detail, Elimination, Employees, Listing, MedalRanking, Method, Missing, Nations, ZeroPopulation,
};
use crate::query::{self, Engine};
use crate::sheet::decoded;
use crate::store::Database;
use crate::text::joined;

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
        let (database, input, mut notes) =
            (Database::in_memory()?, BufReader::new(decoded(io::stdin(), None)), Notes::default());
        let text: String = match self.problem {
            Problem::Team => {
                let (dataset, queries) = judge::team(input, &database)?;
                warn_of_range(&dataset, "", &mut notes);
                let projects = dataset.projects().cloned().collect();
                let field = Employees { dataset, projects, filters: Vec::new(), missing: Missing::Last, group: None };
                let answer = query::answer(
                    &database,
                    &Elimination { field, queries, detail: Detail::FirstInFile },
                    self.engine,
                    &mut notes,
                )?;
                answer.rows.iter().map(|survivor| format!("{}\n", survivor.position)).collect()
            }
            Problem::Olympics => {
                let (dataset, asked) = judge::olympics(input, &database)?;
                let ranking =
                    MedalRanking::plain(Nations::all_of(dataset), Method::CLASSIC.into(), Listing::InFileOrder);
                let ranking = MedalRanking { zero_population: ZeroPopulation::First, ..ranking };
                let standings = query::answer(&database, &ranking, self.engine, &mut notes)?.rows;
                let best = asked.iter().filter_map(|country| standings.get(country.index())?.best);
                joined(best.map(|(rank, method)| format!("{rank}:{}", method + 1)), " ") + "\n"
            }
        };
        print_notes(&notes);
        buffered(io::stdout().lock(), |out| Ok(out.write_all(text.as_bytes())?))
    }
}
