//! The countries of a medal table that compete, with their medals and their sizes.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;

use super::conditions::Selection;
use super::{Condition, Context, Size, SizeArgs};
use crate::country::{Alias, Identity, Label};
use crate::error::{Error, Result, problem};
use crate::query::spec::{Aggregate, Constant, Expr, Query, Ranking};
use crate::store::countries::{self, Country};
use crate::store::{Column, Dataset, Position, Role};
use crate::text::{counted, listed, quoted, suggestion};

#[derive(clap::Args, Debug, Default)]
pub struct AllTimeArg {
    /// Add up each country's rows in a table of many Games
    #[arg(long)]
    pub all_time: bool,
}

pub struct Countries {
    pub dataset: Dataset,
    pub ranking: Ranking,
    pub identity: Expr,
    pub name: Expr,
    /// Gold, silver and bronze.
    pub colours: [Expr; 3],
    pub total: Expr,
    sizes: HashMap<Size, Expr>,
    /// `92 countries of "paris"`.
    pub words: String,
    /// Every row of the table.
    stored: Vec<Country>,
    /// The rows that compete, of which a country has several under `--all-time`.
    rows: Vec<(Position, Identity)>,
    /// The names in the files of sizes that have been joined.
    size_labels: HashMap<Size, Vec<Label>>,
}

impl Countries {
    pub fn of(context: &mut Context, dataset: &Dataset, all_time: bool, conditions: &[Condition]) -> Result<Self> {
        let selection = Selection::of(context, dataset, conditions)?;
        let stored = countries::read(context.database, dataset)?;
        let (mut ranking, identity) = (selection.ranking.clone(), aliased_identity(&stored, context.aliases));
        let competing = context.ask(&Query::of(ranking.clone(), [Expr::Position, identity.clone()]))?;
        let [positions, identities] = [0, 1].map(|at| &competing.columns[at]);
        let row = |at| (Position(positions.count(at) as u32), Identity::stored(identities.text(at).to_owned()));
        let rows: Vec<(Position, Identity)> = competing.rows().map(row).collect();
        if rows.is_empty() {
            return Err(selection.nobody_competes());
        } else if stored.len() != dataset.rows || rows.iter().any(|(row, _)| row.index() >= dataset.rows) {
            return Err(crate::store::packed::damaged(dataset));
        }
        context.used.push(("Dataset", dataset.clone()));

        let figure = |role| dataset.column(role).map_or(Expr::Missing, Expr::stored);
        let has_own = |size: &Size| dataset.column(size.role()).is_some_and(|column| column.spread.minimum.is_some());
        let mut counts = [Role::Gold, Role::Silver, Role::Bronze, Role::Total].map(|role| (role.name(), figure(role)));
        let mut sizes: Vec<(Size, Expr)> =
            Size::BOTH.into_iter().filter(has_own).map(|size| (size, figure(size.role()))).collect();
        let identity = if all_time {
            ranking.combine(|country| {
                counts.iter_mut().for_each(|(word, count)| *count = country.add(word, Aggregate::Sum(count.clone())));
                sizes
                    .iter_mut()
                    .for_each(|(size, own)| *own = country.add(size.role().name(), Aggregate::Most(own.clone())));
                country.by("who", identity)
            })
        } else {
            identity
        };
        let [gold, silver, bronze, total] = counts.map(|(_, count)| count);
        let different = rows.iter().map(|(_, identity)| identity).unique().count();
        let summed = if all_time { ", all Games added up" } else { "" };
        let countries = Self {
            dataset: dataset.clone(),
            ranking,
            identity,
            name: label_column(Role::Country),
            colours: [gold, silver, bronze],
            total,
            sizes: sizes.into_iter().collect(),
            words: format!("{} of {}{summed}", counted(different, "country"), selection.words),
            stored,
            rows,
            size_labels: HashMap::new(),
        };
        countries.account_for_repeats(context, all_time)?;
        Ok(countries)
    }

    fn row(&self, position: Position) -> &Country {
        &self.stored[position.index()]
    }

    fn shown(&self, position: Position) -> &str {
        self.row(position).label.shown()
    }

    /// Each competitor's first row, in file order.
    fn competitors(&self) -> impl Iterator<Item = &(Position, Identity)> {
        self.rows.iter().unique_by(|(_, identity)| identity)
    }

    fn account_for_repeats(&self, context: &mut Context, all_time: bool) -> Result<()> {
        let (mut first_rows, mut merged) = (HashMap::new(), BTreeSet::new());
        for &(row, ref identity) in &self.rows {
            let first = *first_rows.entry(identity).or_insert(row);
            if first != row && !all_time {
                return Err(self.repeated(first, row));
            } else if self.shown(first) != self.shown(row) {
                merged.insert(format!("{} under {}", self.shown(row), self.shown(first)));
            }
        }
        if !merged.is_empty() {
            context.notes.info(format!("Counted {}.", listed(merged, 50)));
        }
        Ok(())
    }

    fn repeated(&self, first: Position, second: Position) -> Error {
        let dataset = &self.dataset;
        let (one, other) = (self.row(first), self.row(second));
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

    pub fn have_colours(&self) -> bool {
        [Role::Silver, Role::Bronze].iter().all(|&role| self.dataset.column(role).is_some())
    }

    pub fn need_colours(&self, for_what: &str) -> Result<()> {
        let what = format!("{for_what} needs silver and bronze, which {} lacks", quoted(&self.dataset.name));
        if self.have_colours() {
            Ok(())
        } else {
            Err(problem(what, "Rank by gold or total, or import a table that has them."))
        }
    }

    pub fn points(&self, weights: [Expr; 3]) -> Expr {
        Expr::Sum(self.colours.iter().zip(weights).map(|(count, weight)| count.clone() * weight).collect())
    }

    pub fn size(&self, size: Size) -> Expr {
        self.sizes.get(&size).cloned().unwrap_or(Expr::Missing)
    }

    /// Makes a population or a GDP available. False if there is none anywhere.
    pub fn find_size(&mut self, context: &mut Context, args: &SizeArgs, size: Size) -> Result<bool> {
        if self.size_labels.contains_key(&size) || (self.sizes.contains_key(&size) && !args.is_given(size)) {
            return Ok(true);
        }
        let Some(table) = context.inputs.sizes(size, args, &mut context.notes)? else { return Ok(false) };
        if !args.is_given(size) {
            context.notes.info(format!("The {size} is from {}.", quoted(&table.dataset.name)));
        }
        let mut figures = table.by_identity(size, context.aliases);
        let figures = self.competitors().filter_map(|(_, identity)| {
            Some((identity.as_str().to_owned(), Constant::Number(figures.remove(identity)?)))
        });
        let joined = self.identity.clone().looked_up(figures, Expr::Missing);
        self.sizes.insert(size, self.ranking.define(size.role().name(), joined));
        self.size_labels.insert(size, table.countries.into_iter().map(|country| country.label).collect());
        context.used.push((size.heading(), table.dataset));
        Ok(true)
    }

    pub fn warn_of_unranked(&self, context: &mut Context, size: Size, ranks_zero: bool) -> Result<()> {
        let is_joined = self.size_labels.contains_key(&size);
        let own =
            self.rows.iter().filter_map(|(row, identity)| Some((identity, self.row(*row).figures.of(size.role())?)));
        if !is_joined && !own.unique().map(|(identity, _)| identity).all_unique() {
            let remedy = size.how_to_add();
            context
                .notes
                .warn(format!("a country's {size} differs between its rows, so its largest is used. {remedy}"));
        }
        let mut unranked = self.ranking.clone();
        unranked.keep(!self.size(size).exceeds(Expr::whole(0)));
        let unranked = context.ask(&Query::of(unranked, [self.name.clone(), self.size(size)]))?;
        let (zero, none): (Vec<usize>, Vec<usize>) =
            unranked.rows().partition(|&row| unranked.columns[1].is_present(row));
        let names = |rows: Vec<usize>| listed(rows.into_iter().map(|row| unranked.columns[0].text(row)), 300);
        let per = if size == Size::Gdp { "per GDP" } else { "per capita" };
        if !none.is_empty() {
            let remedy = if is_joined { " --alias \"FROM=TO\" matches a name." } else { "" };
            context.notes.warn(format!("unranked {per}, with no {size}: {}.{remedy}", names(none)));
        }
        if !zero.is_empty() && !ranks_zero {
            context.notes.warn(format!("unranked {per}, with a {size} of 0: {}.", names(zero)));
        }
        Ok(())
    }

    /// Every name that an alias could be meant for.
    pub fn labels(&self) -> impl Iterator<Item = &Label> + Clone {
        self.stored.iter().map(|country| &country.label).chain(self.size_labels.values().flatten())
    }

    pub fn warn_of_idle_aliases(&self, context: &mut Context) {
        Alias::warn_if_idle(context.aliases, self.labels(), &mut context.notes);
    }

    /// The first rows of the competitors that these names or codes mean, in the order asked; all if none is named.
    pub fn asked(&self, names: &[String]) -> Result<Vec<Position>> {
        if names.is_empty() {
            return Ok(self.competitors().map(|(row, _)| *row).collect());
        }
        names.iter().map(|name| self.competitor(name)).collect()
    }

    fn competitor(&self, name: &str) -> Result<Position> {
        let spelled = self.rows.iter().find(|(row, _)| self.row(*row).label.is_spelled(name));
        let meanings = spelled.map_or_else(|| Identity::meanings(name), |(_, identity)| vec![identity.clone()]);
        let meant: Vec<Position> =
            self.competitors().filter(|(_, who)| meanings.contains(who)).map(|(row, _)| *row).collect();
        match meant[..] {
            [only] => Ok(only),
            [] => {
                let what = format!("{} is not among the {}", quoted(name), self.words);
                Err(problem(what, suggestion(name, self.competitors().map(|(row, _)| self.shown(*row)))))
            }
            _ => {
                let both = meant.iter().map(|&row| self.shown(row)).join(" and ");
                Err(problem(format!("the code {} stands for both {both}", quoted(name)), "Ask by name."))
            }
        }
    }
}

/// Every row has a name and a code, whether or not its file had a column for each.
fn label_column(role: Role) -> Expr {
    Expr::stored(&Column::list([(role.to_string(), role)])[0])
}

/// An alias moves the rows that have its name or code, and no other row of their country.
fn aliased_identity(stored: &[Country], aliases: &[Alias]) -> Expr {
    let target = |label: &Label| aliases.iter().rfind(|alias| alias.covers(label)).map(Alias::target);
    let moved = stored.iter().filter_map(|Country { label, .. }| {
        Some((format!("{}|{}", label.shown(), label.code), Constant::Text(target(label)?.as_str().to_owned())))
    });
    Expr::Joined(vec![label_column(Role::Country), Expr::text("|"), label_column(Role::Code)])
        .looked_up(moved, Expr::Identity)
}
