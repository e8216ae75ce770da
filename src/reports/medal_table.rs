//! The countries in order, by one method.

use super::Report;
use super::layout::Layout;
use crate::error::Result;
use crate::query::spec::{Key, Rank};
use crate::resolve::{Context, Countries, CutArgs, Method, MethodArgs, SizeArgs};
use crate::store::{Dataset, Kind};
use crate::table::{Style, Table};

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

    fn size_args(&self) -> Option<&SizeArgs> {
        Some(&self.method.sizes)
    }

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        let mut countries = Countries::of(context, dataset, self.method.games.all_time, context.conditions)?;
        let method = self.by.unwrap_or(self.method.usual_method(&countries));
        let valuation = self.method.valuations(context, &mut countries, &[method])?.swap_remove(0);
        countries.warn_of_idle_aliases(context);
        let mut ranking = countries.ranking.clone();
        let rank = ranking.rank(Rank { cut: self.cut.cut(), ..valuation.rank });

        let mut layout =
            Layout::new("Medal table", format!("{}: {}; {}", countries.words, valuation.words, self.cut.words()));
        layout.add("rank", Style::Exact, rank.clone());
        let country = layout.add("country", Style::Text, countries.name.clone());
        let colours = ["gold", "silver", "bronze"].into_iter().zip(&countries.colours);
        let colours: Vec<_> = colours.map(|(name, count)| layout.add(name, Style::Exact, count.clone())).collect();
        let total = layout.add("total", Style::Exact, countries.total.clone());
        let derived: Vec<_> =
            valuation.shown.into_iter().map(|(name, style, value)| layout.add(name, style, value)).collect();
        match derived.last() {
            Some(&value) => layout.chart(valuation.heading, country, &[value]),
            None if countries.have_colours() => layout.chart("Medals", country, &colours),
            None => {
                layout.chart(valuation.heading, country, &[if method == Method::Gold { colours[0] } else { total }])
            }
        }
        layout.fill(context, ranking, vec![Key::lowest(rank)])
    }
}
