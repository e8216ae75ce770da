//! Medal rankings in Rust, with exact fractions.

use std::collections::HashMap;

use super::{Solve, competing, ranked};
use crate::country::Identity;
use crate::error::Result;
use crate::number::Ratio;
use crate::query::spec::{
    Cut, Listing, MedalRanking, MedalStanding, Method, Nations, OwnWeights, WeightedRank, Weights, ZeroPopulation,
};
use crate::store::countries::{Countries, Figures};
use crate::store::{Database, Position, Role};

pub struct Nation {
    pub position: Position,
    pub identity: Identity,
    figures: Figures,
}

fn nations(database: &Database, field: &Nations) -> Result<Vec<Nation>> {
    let competing = competing(database, &field.dataset, &field.filters)?;
    let (mut nations, mut index) = (Vec::<Nation>::new(), HashMap::new());
    for ((row, country), _) in
        Countries::read(database, &field.dataset)?.0.into_iter().enumerate().zip(competing).filter(|(_, is_in)| *is_in)
    {
        let alias = field.aliases.iter().find(|(from, _)| *from == country.identity);
        let identity = alias.map_or(country.identity, |(_, to)| to.clone());
        let at = if field.all_time { *index.entry(identity.clone()).or_insert(nations.len()) } else { nations.len() };
        match nations.get_mut(at) {
            Some(nation) => nation.figures = added(nation.figures, country.figures),
            None => nations.push(Nation { position: Position::of_index(row), identity, figures: country.figures }),
        }
    }
    for role in [Role::Population, Role::Gdp] {
        let Some(sizes) = &field.size(role).joined else { continue };
        let sizes: HashMap<&Identity, i64> = sizes.iter().map(|(identity, size)| (identity, *size)).collect();
        for Nation { identity, figures, .. } in &mut nations {
            *figures.size_mut(role) = sizes.get(identity).copied();
        }
    }
    Ok(nations)
}

fn added(a: Figures, b: Figures) -> Figures {
    let sum = |role| Some(a.of(role)?.saturating_add(b.of(role)?));
    let (population, gdp) = (a.population.max(b.population), a.gdp.max(b.gdp));
    Figures {
        gold: sum(Role::Gold),
        silver: sum(Role::Silver),
        bronze: sum(Role::Bronze),
        total: sum(Role::Total),
        population,
        gdp,
    }
}

fn colours(figures: &Figures) -> [i128; 3] {
    [figures.gold, figures.silver, figures.bronze].map(|count| count.unwrap_or(0).into())
}

fn points(figures: &Figures, weights: Weights) -> i128 {
    colours(figures).into_iter().zip(weights.units).map(|(count, weight)| count * i128::from(weight)).sum()
}

/// Each nation's rank by a measure of which more is better; `None` is unranked.
fn ranks<M: Ord>(nations: &[Nation], dense: bool, measure: impl Fn(&Figures) -> Option<M>) -> Vec<Option<usize>> {
    let measures: Vec<Option<M>> = nations.iter().map(|nation| measure(&nation.figures)).collect();
    let rows = (0..nations.len()).filter(|&row| measures[row].is_some()).collect();
    let mut ranks = vec![None; nations.len()];
    for ranked in ranked(rows, Cut { dense, top: None }, |a, b| measures[b].cmp(&measures[a])) {
        ranks[ranked.row] = Some(ranked.rank);
    }
    ranks
}

impl MedalRanking {
    fn ranks_by(&self, method: Method, nations: &[Nation]) -> Vec<Option<usize>> {
        let dense = self.cut.dense;
        let per = |count: Option<i64>, size: Option<i64>| Some(Ratio::new(count?.into(), size?.into()));
        let people = |figures: &Figures| {
            figures.population.filter(|&people| people > 0 || self.zero_population == ZeroPopulation::First)
        };
        let money = |figures: &Figures| figures.gdp.filter(|&money| money > 0);
        match method {
            Method::Gold => ranks(nations, dense, |figures| figures.gold),
            Method::Total => ranks(nations, dense, |figures| figures.total),
            Method::GoldPerCapita => ranks(nations, dense, |figures| per(figures.gold, people(figures))),
            Method::TotalPerCapita => ranks(nations, dense, |figures| per(figures.total, people(figures))),
            Method::Official => ranks(nations, dense, |figures| Some(colours(figures))),
            Method::Points => ranks(nations, dense, |figures| Some(points(figures, self.weights))),
            Method::GoldPerGdp => ranks(nations, dense, |figures| per(figures.gold, money(figures))),
            Method::TotalPerGdp => ranks(nations, dense, |figures| per(figures.total, money(figures))),
        }
    }
}

impl Solve for MedalRanking {
    type Data = Vec<Nation>;

    fn load(&self, database: &Database) -> Result<Vec<Nation>> {
        nations(database, &self.field)
    }

    fn solve(&self, nations: Vec<Nation>) -> Vec<MedalStanding> {
        let by_method: Vec<_> = self.methods.iter().map(|&method| self.ranks_by(method, &nations)).collect();
        let standing = |row: usize| {
            let ranks: Vec<Option<usize>> = by_method.iter().map(|ranks| ranks[row]).collect();
            let best = ranks.iter().enumerate().filter_map(|(method, rank)| Some(((*rank)?, method))).min();
            MedalStanding { position: nations[row].position, figures: nations[row].figures, ranks, best }
        };
        let mut standings: Vec<MedalStanding> = match &self.listing {
            Listing::Asked(asked) => {
                let rows: HashMap<&Identity, usize> = nations.iter().map(|nation| &nation.identity).zip(0..).collect();
                asked.iter().filter_map(|identity| rows.get(identity).copied()).map(standing).collect()
            }
            Listing::ByRank | Listing::InFileOrder => (0..nations.len()).map(standing).collect(),
        };
        let rank = |standing: &MedalStanding| standing.best.map_or(usize::MAX, |(rank, _)| rank);
        standings.retain(|standing| self.cut.top.is_none_or(|top| rank(standing) <= top as usize));
        if matches!(self.listing, Listing::ByRank) {
            standings.sort_by_key(rank);
        }
        standings
    }
}

impl Solve for OwnWeights {
    type Data = Vec<Nation>;

    fn load(&self, database: &Database) -> Result<Vec<Nation>> {
        nations(database, &self.field)
    }

    fn solve(&self, nations: Vec<Nation>) -> Vec<WeightedRank> {
        let rank_of = |&(position, weights): &(Position, Weights)| {
            let own = &nations.iter().find(|nation| nation.position == position)?.figures;
            let rank =
                |beats: &dyn Fn(&Figures) -> bool| 1 + nations.iter().filter(|rival| beats(&rival.figures)).count();
            Some(WeightedRank {
                position,
                rank: rank(&|rival| points(rival, weights) > points(own, weights)),
                official_rank: rank(&|rival| colours(rival) > colours(own)),
            })
        };
        self.entries.iter().filter_map(rank_of).collect()
    }
}
