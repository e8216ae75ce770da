//! The way of ranking that flatters each country most.

use itertools::Itertools;

use super::Report;
use super::layout::Layout;
use crate::error::{Result, wrong_usage};
use crate::query::spec::{Constant, Cut, Expr, Key, Rank, Ranking};
use crate::resolve::{Context, Countries, Method, MethodArgs, Size, SizeArgs, Valuation};
use crate::store::{Dataset, Kind, Position};
use crate::table::{Style, Table};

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

    fn size_args(&self) -> Option<&SizeArgs> {
        Some(&self.method.sizes)
    }

    fn run(&self, context: &mut Context, dataset: &Dataset) -> Result<Table> {
        let mut methods = self.methods.clone();
        if let Some(at) = (0..methods.len()).find(|&at| methods[..at].contains(&methods[at])) {
            return Err(wrong_usage(format!("--methods names {} twice", methods[at])));
        }
        let mut countries = Countries::of(context, dataset, self.method.games.all_time, context.conditions)?;
        if methods.is_empty() {
            methods = Method::CLASSIC.into();
            if !countries.find_size(context, &self.method.sizes, Size::Population)? {
                methods.retain(|method| method.size().is_none());
                context.notes.info(format!(
                    "With no population, only gold and total were tried. {}",
                    Size::Population.how_to_add()
                ));
            }
        }
        let asked = if self.countries.is_empty() { None } else { Some(countries.asked(&self.countries)?) };
        let valuations = self.method.valuations(context, &mut countries, &methods)?;
        countries.warn_of_idle_aliases(context);
        let mut ranking = countries.ranking.clone();
        let best = Best::of(&mut ranking, valuations, self.dense);
        let order = asked.map(|asked| Key::lowest(keep_in_turn(&mut ranking, &asked)));

        let (dense, tried) = (if self.dense { " dense" } else { "" }, methods.iter().join(", "));
        let rule =
            format!("{}: each one's best{dense} rank by {tried}; the earlier method wins a tie.", countries.words);
        let mut layout = Layout::new("Best rank", rule);
        layout.add("country", Style::Text, countries.name);
        layout.add("rank", Style::Exact, best.rank.clone());
        layout.add("method", Style::Text, best.method(methods.iter().map(|method| Expr::text(method.to_string()))));
        for (method, rank) in methods.iter().zip(best.ranks) {
            layout.add(&format!("{method}_rank").replace('-', "_"), Style::Exact, rank);
        }
        layout.fill(context, ranking, order.into_iter().collect())
    }
}

/// Each row's rank by several methods, and the best of them.
pub(super) struct Best {
    ranks: Vec<Expr>,
    pub rank: Expr,
}

impl Best {
    pub fn of(ranking: &mut Ranking, valuations: Vec<Valuation>, dense: bool) -> Self {
        let rank = |valuation: Valuation| ranking.rank(Rank { cut: Cut { dense, top: None }, ..valuation.rank });
        let ranks: Vec<Expr> = valuations.into_iter().map(rank).collect();
        Self { rank: ranking.define("best", Expr::Least(ranks.clone())), ranks }
    }

    /// The label of the earliest method that gives the best rank.
    pub fn method(&self, labels: impl Iterator<Item = Expr>) -> Expr {
        let is_best = self.ranks.iter().map(|rank| rank.clone().is(self.rank.clone()));
        Expr::When(is_best.zip(labels).collect(), Expr::text("").into())
    }
}

/// Keeps these rows, each as often as it is asked for, and returns its turn.
fn keep_in_turn(ranking: &mut Ranking, asked: &[Position]) -> Expr {
    let rows = asked.iter().map(|row| [Constant::Number(i64::from(row.0).into())]).collect();
    let (turn, [row]) = ranking.repeat(["asked"], rows);
    ranking.keep(Expr::Position.is(row));
    turn
}
