//! The countries in order, by one method.

use super::methods::{MethodArgs, rule};
use super::nations::Field;
use super::{CutArgs, Outcome, Report, Run, SizeSources};
use crate::error::Result;
use crate::number::{Decimal, Scale};
use crate::query::spec::{Listing, MedalRanking, Method, rate_base};
use crate::store::countries::Figures;
use crate::store::{Dataset, Kind, Role};
use crate::table::{Cell, Style, Table, cells};

#[derive(clap::Args, Debug)]
pub struct MedalTable {
    /// How to rank (default: official; gold without silver and bronze; points with --weights)
    #[arg(long, value_enum, value_name = "METHOD", ignore_case = true)]
    by: Option<Method>,
    #[command(flatten)]
    cut: CutArgs,
    #[command(flatten)]
    method: MethodArgs,
}

impl Report for MedalTable {
    const KIND: Kind = Kind::Medals;

    fn size_sources(&self) -> Option<&SizeSources> {
        Some(&self.method.sizes)
    }

    fn run(&self, run: &mut Run, dataset: Dataset) -> Result<Outcome> {
        let mut field = Field::new(run, dataset, self.method.games.all_time, run.conditions)?;
        let method = self.by.unwrap_or(field.usual_method(&self.method));
        let spec = field.ranking(run, &self.method, vec![method], self.cut.cut(), Listing::ByRank)?;
        field.warn_of_idle_aliases(run);
        let mut table = columns(method, field.has_colours());
        table.rule = Some(format!("{}: {}; {}", field.words(), rule(method, spec.weights), self.cut.words()));
        run.report(&spec, table, |standings, _| {
            let rows = standings.into_iter().map(|standing| {
                let Figures { gold, silver, bronze, total, .. } = standing.figures;
                let mut row =
                    cells![standing.ranks[0], field.countries.name(standing.position), gold, silver, bronze, total];
                row.extend(derived(&spec, method, &standing.figures));
                row
            });
            Ok(rows.collect())
        })
    }
}

fn columns(method: Method, has_colours: bool) -> Table {
    let table = Table::new("Medal table").with(Style::Exact, ["rank"]).with(Style::Text, ["country"]);
    let table = table.with(Style::Exact, ["gold", "silver", "bronze", "total"]);
    let counted = |count| if count == Role::Gold { "Golds" } else { "Medals" };
    match (method, method.ratio()) {
        (_, Some((count, size))) => {
            let (rate, unit) =
                if size == Role::Gdp { ("per_trillion", "trillion of GDP") } else { ("per_million", "million people") };
            table.with(Style::Large, [size]).with(Style::Derived, [rate]).charting(
                format!("{} per {unit}", counted(count)),
                "country",
                &[rate],
            )
        }
        (Method::Points, _) => table.with(Style::Exact, ["points"]).charting("Points", "country", &["points"]),
        _ if has_colours => table.charting("Medals", "country", &["gold", "silver", "bronze"]),
        (Method::Gold, _) => table.charting("Golds", "country", &["gold"]),
        _ => table.charting("Medals", "country", &["total"]),
    }
}

/// A derived method's input, and its value in a readable unit.
fn derived(spec: &MedalRanking, method: Method, figures: &Figures) -> Vec<Cell> {
    let count = |role| i128::from(figures.of(role).unwrap_or(0));
    match method.ratio() {
        Some((counted, role)) => {
            let size = figures.of(role).map(|units| Decimal::new(units.into(), spec.field.size(role).scale));
            let medals = Decimal::whole(count(counted) * i128::from(rate_base(role)));
            cells![size, size.and_then(|size| Decimal::quotient(medals, size, Scale::DERIVED))]
        }
        None if method == Method::Points => {
            let colours = [Role::Gold, Role::Silver, Role::Bronze].into_iter().zip(spec.weights.units);
            cells![Decimal::new(
                colours.map(|(colour, weight)| count(colour) * i128::from(weight)).sum(),
                spec.weights.scale
            )]
        }
        None => Vec::new(),
    }
}
