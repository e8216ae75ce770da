//! The way of ranking that flatters each country most.

use super::methods::MethodArgs;
use super::nations::Field;
use super::sizes::how_to_add;
use super::{Outcome, Report, Run, SizeSources};
use crate::error::{Result, wrong_usage};
use crate::query::spec::{Cut, Listing, Method};
use crate::store::{Dataset, Kind, Role};
use crate::table::{Cell, Style, Table, cells};
use crate::text::joined;

#[derive(clap::Args, Debug)]
pub struct BestRank {
    /// Who to show, by name or code (default: all). Everyone still competes
    #[arg(value_name = "COUNTRY")]
    countries: Vec<String>,
    /// The methods to try; on equal ranks the earlier wins (default: the first four)
    #[arg(long, value_enum, value_delimiter = ',', value_name = "METHOD,…", ignore_case = true)]
    methods: Vec<Method>,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
    #[command(flatten)]
    method: MethodArgs,
}

impl Report for BestRank {
    const KIND: Kind = Kind::Medals;

    fn size_sources(&self) -> Option<&SizeSources> {
        Some(&self.method.sizes)
    }

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome> {
        let mut methods = self.methods.clone();
        if let Some(at) = (0..methods.len()).find(|&at| methods[..at].contains(&methods[at])) {
            return Err(wrong_usage(format!("--methods names {} twice", methods[at])));
        }
        let mut field = Field::new(run, dataset, self.method.games.all_time, run.conditions)?;
        if methods.is_empty() {
            methods = Method::CLASSIC.into();
            if !field.find_size(run, &self.method.sizes, Role::Population)? {
                methods.retain(|method| method.ratio().is_none());
                run.notes.info(format!(
                    "With no population, only gold and total were tried. {}",
                    how_to_add(Role::Population)
                ));
            }
        }
        let listing = match self.countries.as_slice() {
            [] => Listing::InFileOrder,
            names => Listing::Asked(field.asked(names)?.into_iter().map(|(_, identity)| identity).collect()),
        };
        let spec = field.ranking(run, &self.method, methods, Cut { dense: self.dense, top: None }, listing)?;
        field.warn_of_idle_aliases(run);

        let mut table = Table::new("Best rank")
            .with(Style::Text, ["country"])
            .with(Style::Exact, ["rank"])
            .with(Style::Text, ["method"])
            .with(Style::Exact, spec.methods.iter().map(|method| method.rank_column()));
        let (dense, methods) = (if self.dense { " dense" } else { "" }, joined(&spec.methods, ", "));
        table.rule = Some(format!(
            "{}: each one's best{dense} rank by {methods}; the earlier method wins a tie.",
            field.words()
        ));
        run.report(&spec, table, |standings, _| {
            let rows = standings.into_iter().map(|standing| {
                let (rank, method) =
                    standing.best.map(|(rank, method)| (rank, spec.methods[method].to_string())).unzip();
                let mut row = cells![field.countries.name(standing.position), rank, method];
                row.extend(standing.ranks.into_iter().map(Cell::from));
                row
            });
            Ok(rows.collect())
        })
    }
}
