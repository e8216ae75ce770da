//! The best rank that any points scheme gives a country.

use super::methods::AllTimeArg;
use super::nations::Field;
use super::{Mode, Outcome, Report, Run};
use crate::error::{Result, problem};
use crate::query::spec::{Listing, MedalRanking, MedalStanding, Method, OwnWeights};
use crate::query::weights::{self, MAX_COUNTRIES, MAX_MEDALS};
use crate::query::{self, Engine};
use crate::store::{Dataset, Kind, Position};
use crate::table::{Style, Table, cells};
use crate::text::grouped;

#[derive(clap::Args, Debug)]
pub struct BestWeights {
    /// Who to show, by name or code (default: all). Everyone still competes
    #[arg(value_name = "COUNTRY")]
    countries: Vec<String>,
    #[command(flatten)]
    games: AllTimeArg,
}

impl Report for BestWeights {
    const KIND: Kind = Kind::Medals;

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome> {
        let field = Field::new(run, dataset, self.games.all_time, run.conditions)?;
        field.need_colours("best-weights")?;
        field.warn_of_idle_aliases(run);
        let asked: Vec<Position> = field.asked(&self.countries)?.into_iter().map(|(row, _)| row).collect();
        let standings = counts(run, &field, asked.len())?;
        let medals = |standing: &MedalStanding| {
            [standing.figures.gold, standing.figures.silver, standing.figures.bronze].map(Option::unwrap_or_default)
        };
        let everyone: Vec<[i64; 3]> = standings.iter().map(medals).collect();
        let search = |&row: &Position| {
            let own = standings.iter().position(|standing| standing.position == row)?;
            let (rank, weights) = weights::best(everyone[own], &everyone);
            Some((rank, (row, weights)))
        };
        let (found, entries): (Vec<usize>, _) = asked.iter().filter_map(search).unzip();
        let spec = OwnWeights { field: field.nations.clone(), entries };

        let mut table = Table::new("Best weights")
            .with(Style::Text, ["country"])
            .with(Style::Exact, ["rank", "gold_weight", "silver_weight", "bronze_weight", "official_rank"]);
        table.rule =
            Some(format!("{}: each one's best rank under any points with gold ≥ silver ≥ bronze ≥ 0.", field.words()));
        run.report(&spec, table, |confirmed, _| {
            let ranks: Vec<usize> = confirmed.iter().map(|row| row.rank).collect();
            if ranks != found {
                return Err(query::mismatch(&ranks, &found, None));
            }
            let rows = confirmed.iter().zip(&spec.entries).map(|(row, (_, weights))| {
                let [gold, silver, bronze] = weights.units;
                cells![field.countries.name(row.position), row.rank, gold, silver, bronze, row.official_rank]
            });
            Ok(rows.collect())
        })
    }
}

/// Each competitor's medals, if they are within the search's limits.
fn counts(run: &mut Run, field: &Field, asked: usize) -> Result<Vec<MedalStanding>> {
    let ranking = MedalRanking::plain(field.nations.clone(), vec![Method::Official], Listing::InFileOrder);
    let engine = if let Mode::Answer(engine) = run.mode { engine } else { Engine::Both };
    let standings = query::answer(run.database, &ranking, engine, run.notes)?.rows;
    if asked.saturating_mul(standings.len().pow(2)) > MAX_COUNTRIES.pow(3) {
        let what = format!(
            "best-weights takes up to {MAX_COUNTRIES} countries, or more if few are asked about; here are {}",
            grouped(standings.len())
        );
        return Err(problem(what, "Name the countries that you want, or narrow the table with --where."));
    }
    if standings.iter().any(|standing| standing.figures.total > Some(MAX_MEDALS)) {
        let what = format!("best-weights takes up to {} medals a country", grouped(MAX_MEDALS));
        return Err(problem(what, "Try schemes one at a time with medal-table --by points."));
    }
    Ok(standings)
}
