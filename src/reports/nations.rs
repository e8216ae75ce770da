//! What the medal reports share: who competes, with what population, and who was asked about.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::methods::MethodArgs;
use super::sizes::{Figures, SizeSources, how_to_add};
use super::{Condition, Run, selection};
use crate::country::{Alias, Identity, Label};
use crate::error::{Error, Result, problem, wrong_usage};
use crate::query::spec::{Cut, Listing, MedalRanking, Method, Nations, ZeroPopulation};
use crate::query::sql::census;
use crate::store::countries::{Countries, Country};
use crate::store::{Dataset, Position, Role};
use crate::text::{counted, joined, listed, quoted, suggestion};

/// A medal table, narrowed to who competes.
pub struct Field {
    pub nations: Nations,
    pub countries: Countries,
    /// Each competitor's first row and identity, in file order.
    competitors: Vec<(Position, Identity)>,
    /// The competing rows, of which a country has several under `--all-time`.
    rows: Vec<Position>,
    /// Other datasets' sizes that have been joined.
    joined: Vec<Figures>,
}

impl Field {
    pub fn new(run: &mut Run, dataset: Dataset, all_time: bool, conditions: &[Condition]) -> Result<Self> {
        let filters = selection::filters(run.database, &dataset, conditions)?;
        let (countries, rows) =
            (Countries::read(run.database, &dataset)?, census::positions(run.database, &dataset, &filters)?);
        if rows.is_empty() {
            return Err(selection::nobody_competes(&dataset, &filters));
        } else if countries.0.len() != dataset.rows || rows.iter().any(|row| row.index() >= dataset.rows) {
            return Err(crate::store::packed::damaged(&dataset));
        }
        run.used.push(("Dataset", dataset.clone()));
        let alias_of = |country: &Country| run.size_options.aliases.iter().rfind(|alias| alias.covers(&country.label));
        let aliases =
            countries.0.iter().filter_map(|country| Some((country.identity.clone(), alias_of(country)?.target())));
        let aliases = aliases.collect::<BTreeSet<_>>().into_iter().collect();
        let nations = Nations { filters, aliases, all_time, ..Nations::all_of(dataset) };
        let mut field = Self { nations, countries, competitors: Vec::new(), rows, joined: Vec::new() };

        let (mut first_rows, mut merged) = (HashMap::new(), BTreeSet::new());
        for &row in &field.rows {
            let identity = field.identity(row).clone();
            let first = *first_rows.entry(identity.clone()).or_insert(row);
            if first == row {
                field.competitors.push((row, identity));
            } else if !all_time {
                return Err(field.repeated(first, row));
            } else if field.countries.name(first) != field.countries.name(row) {
                merged.insert(format!("{} under {}", field.countries.name(row), field.countries.name(first)));
            }
        }
        if !merged.is_empty() {
            run.notes.info(format!("Counted {}.", listed(merged, 50)));
        }
        Ok(field)
    }

    fn country(&self, row: Position) -> &Country {
        &self.countries.0[row.index()]
    }

    fn identity(&self, row: Position) -> &Identity {
        let stored = &self.country(row).identity;
        self.nations.aliases.iter().find(|(from, _)| from == stored).map_or(stored, |(_, to)| to)
    }

    fn repeated(&self, first: Position, second: Position) -> Error {
        let dataset = &self.nations.dataset;
        let (one, other) = (self.country(first), self.country(second));
        let mut editions = dataset.columns.iter().filter(|column| column.role == Role::Year);
        match editions.find(|column| one.attributes.get(column.slot) != other.attributes.get(column.slot)) {
            Some(column) => {
                let example = quoted(&format!(
                    "{}={}",
                    column.header,
                    other.attributes.get(column.slot).map_or("", String::as_str)
                ));
                let what =
                    format!("{} has several Games, so {} is on several rows", quoted(&dataset.name), one.label.shown());
                problem(
                    what,
                    format!("Choose one with --where, such as --where {example}, or add them up with --all-time."),
                )
            }
            None => {
                let what = format!(
                    "--alias makes {} and {} one country",
                    quoted(one.label.shown()),
                    quoted(other.label.shown())
                );
                problem(what, "Add --all-time to add their medals up, or change the alias.")
            }
        }
    }

    /// `92 countries of "paris"`.
    pub fn words(&self) -> String {
        let Nations { dataset, filters, all_time, .. } = &self.nations;
        let summed = if *all_time { ", all Games added up" } else { "" };
        format!("{} of {}{summed}", counted(self.competitors.len(), "country"), selection::describe(dataset, filters))
    }

    pub fn has_colours(&self) -> bool {
        [Role::Silver, Role::Bronze].iter().all(|&role| self.nations.dataset.column(role).is_some())
    }

    pub fn need_colours(&self, for_what: &str) -> Result<()> {
        let what = format!("{for_what} needs silver and bronze, which {} lacks", quoted(&self.nations.dataset.name));
        if self.has_colours() {
            Ok(())
        } else {
            Err(problem(what, "Rank by gold or total, or import a table that has them."))
        }
    }

    /// The method of `medal-table` and `compare` when none is given.
    pub fn usual_method(&self, args: &MethodArgs) -> Method {
        match (args.weights, self.has_colours()) {
            (Some(_), _) => Method::Points,
            (None, true) => Method::Official,
            (None, false) => Method::Gold,
        }
    }

    /// Makes a population or a GDP available. False if there is none anywhere.
    pub fn find_size(&mut self, run: &mut Run, sources: &SizeSources, role: Role) -> Result<bool> {
        let has_own = self.nations.dataset.column(role).is_some_and(|column| column.spread.minimum.is_some());
        if self.nations.size(role).joined.is_some() || (has_own && !sources.is_given(role)) {
            return Ok(true);
        }
        let Some(figures) = sources.find(run, role)? else { return Ok(false) };
        let size = figures.join(self.competitors.iter().map(|(_, identity)| identity), &run.size_options.aliases);
        if !sources.is_given(role) {
            run.notes.info(format!("The {} is from {}.", role.noun(), quoted(figures.name())));
        }
        *(if role == Role::Gdp { &mut self.nations.gdp } else { &mut self.nations.population }) = size;
        self.joined.push(figures);
        Ok(true)
    }

    /// The spec for these methods, once all that they need has been found.
    pub fn ranking(
        &mut self,
        run: &mut Run,
        args: &MethodArgs,
        methods: Vec<Method>,
        cut: Cut,
        listing: Listing,
    ) -> Result<MedalRanking> {
        if args.weights.is_some() && !methods.contains(&Method::Points) {
            return Err(wrong_usage("--weights is for the method `points`, which is not in use here"));
        }
        if let Some(method) = methods.iter().find(|method| matches!(method, Method::Official | Method::Points)) {
            self.need_colours(&format!("the method {method}"))?;
        }
        for role in [Role::Population, Role::Gdp] {
            match methods.iter().find(|method| method.ratio().is_some_and(|(_, size)| size == role)) {
                Some(_) if self.find_size(run, &args.sizes, role)? => {
                    self.warn_of_unranked(run, role, args.zero_population)
                }
                Some(method) => {
                    return Err(problem(
                        format!("the method {method} needs each country's {}", role.noun()),
                        how_to_add(role),
                    ));
                }
                None if args.sizes.is_given(role) => {
                    run.notes.warn(format!("the {} was not read, as no method in use divides by it.", role.noun()))
                }
                None => {}
            }
        }
        let (weights, zero_population) = (args.weights.unwrap_or_default(), args.zero_population);
        Ok(MedalRanking { field: self.nations.clone(), methods, weights, zero_population, cut, listing })
    }

    fn warn_of_unranked(&self, run: &mut Run, role: Role, zero_population: ZeroPopulation) {
        let (noun, mut sizes) = (role.noun(), HashMap::<&Identity, i64>::new());
        if let Some(joined) = &self.nations.size(role).joined {
            sizes.extend(joined.iter().map(|(identity, size)| (identity, *size)));
        } else {
            let mut varies = false;
            for (row, size) in self.rows.iter().filter_map(|&row| Some((row, self.country(row).figures.of(role)?))) {
                let largest = sizes.entry(self.identity(row)).or_insert(size);
                varies |= *largest != size;
                *largest = size.max(*largest);
            }
            if varies {
                run.notes.warn(format!(
                    "a country's {noun} differs between its rows, so its largest is used. {}",
                    how_to_add(role)
                ));
            }
        }
        let with_size = |size: Option<i64>| {
            let rows = self.competitors.iter().filter(|(_, identity)| sizes.get(identity).copied() == size);
            Some(listed(rows.map(|(row, _)| self.countries.name(*row)), 300)).filter(|names| !names.is_empty())
        };
        let per = if role == Role::Gdp { "per GDP" } else { "per capita" };
        if let Some(names) = with_size(None) {
            let remedy =
                if self.nations.size(role).joined.is_some() { " --alias \"FROM=TO\" matches a name." } else { "" };
            run.notes.warn(format!("unranked {per}, with no {noun}: {names}.{remedy}"));
        }
        if let Some(names) =
            with_size(Some(0)).filter(|_| role == Role::Gdp || zero_population == ZeroPopulation::Unranked)
        {
            run.notes.warn(format!("unranked {per}, with a {noun} of 0: {names}."));
        }
    }

    /// Every name that an alias could be meant for.
    pub fn labels(&self) -> impl Iterator<Item = &Label> + Clone {
        let tables = [&self.countries].into_iter().chain(self.joined.iter().map(|figures| &figures.countries));
        tables.flat_map(|countries| &countries.0).map(|country| &country.label)
    }

    pub fn warn_of_idle_aliases(&self, run: &mut Run) {
        Alias::warn_if_idle(&run.size_options.aliases, self.labels(), run.notes);
    }

    /// The competitors that these names or codes mean, in the order asked; all if none is named.
    pub fn asked(&self, names: &[String]) -> Result<Vec<(Position, Identity)>> {
        if names.is_empty() {
            return Ok(self.competitors.clone());
        }
        names.iter().map(|name| self.competitor(name).cloned()).collect()
    }

    fn competitor(&self, name: &str) -> Result<&(Position, Identity)> {
        let spelled = self.rows.iter().find(|&&row| self.country(row).label.is_spelled(name));
        let meanings: HashSet<Identity> = spelled
            .map_or_else(|| Identity::meanings(name), |&row| vec![self.identity(row).clone()])
            .into_iter()
            .collect();
        let meant: Vec<_> = self.competitors.iter().filter(|(_, identity)| meanings.contains(identity)).collect();
        match meant[..] {
            [only] => Ok(only),
            [] => {
                let what = format!("{} is not among the {}", quoted(name), self.words());
                Err(problem(what, suggestion(name, self.competitors.iter().map(|(row, _)| self.countries.name(*row)))))
            }
            _ => {
                let both = joined(meant.iter().map(|(row, _)| self.countries.name(*row)), " and ");
                Err(problem(format!("the code {} stands for both {both}", quoted(name)), "Ask by name."))
            }
        }
    }
}
