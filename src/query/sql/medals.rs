//! Medal rankings in SQL: by any methods, or each country by weights of its own.

use super::expression::{
    choice, competing_rows, decimal, fits, quotient_digits, rank_function, replaced, rounded_quotient,
};
use super::script::{Script, temporary};
use super::{Declined, Translate, count, optional_count, position};
use crate::query::spec::{
    Listing, MedalRanking, MedalStanding, Method, Nations, OwnWeights, WeightedRank, Weights, ZeroPopulation, rate_base,
};
use crate::store::Role;
use crate::store::countries::Figures;
use crate::store::quote::literal;
use crate::text::{joined, quoted};

const OFFICIAL_ORDER: &str = "gold DESC, silver DESC, bronze DESC";
/// Worse than any rank.
const NO_RANK: u32 = 1_000_000_000;

impl Nations {
    /// Adds the step `field`: a row for each country that competes, with its sizes.
    fn add_field(&self, Script { setup, steps, .. }: &mut Script, prefix: &str) {
        let identity = replaced("identity", self.aliases.iter().map(|(from, to)| (from.as_str(), to.as_str())));
        let identity = if self.aliases.is_empty() { identity } else { format!("{identity} AS identity") };
        let mut table = format!("{prefix}competitors");
        steps.add(
            &table,
            format!(
                "SELECT position, {identity}, {}\nFROM {}",
                Figures::FIELDS,
                competing_rows(&self.dataset, &self.filters)
            ),
        );
        if self.all_time {
            let sums =
                joined(["gold", "silver", "bronze", "total"].map(|count| format!("SUM({count}) AS {count}")), ", ");
            let sizes = "MAX(population) AS population, MAX(gdp) AS gdp";
            let select = format!(
                "SELECT MIN(position) AS position, identity,\n       {sums},\n       {sizes}\nFROM {table}\nGROUP BY identity"
            );
            table = format!("{prefix}all_time");
            steps.add(&table, select);
        }
        let (mut sizes, mut joins) = (String::new(), String::new());
        for role in [Role::Population, Role::Gdp] {
            let Some(values) = &self.size(role).joined else {
                sizes += &format!(", {role}");
                continue;
            };
            // A table, as SQLite may rescan a list of values for every row that it joins.
            let name = format!("{prefix}{role}_of");
            setup.push(temporary("TABLE", &name, "(identity TEXT PRIMARY KEY, size INTEGER)"));
            let rows = joined(
                values.iter().map(|(identity, units)| format!("({}, {units})", literal(identity.as_str()))),
                ",\n       ",
            );
            setup.extend((!values.is_empty()).then(|| format!("INSERT INTO {name}\nVALUES {rows}")));
            sizes += &format!(", {name}.size AS {role}");
            joins += &format!("\nLEFT JOIN {name} USING (identity)");
        }
        steps.add(
            format!("{prefix}field"),
            format!("SELECT position, identity, gold, silver, bronze, total{sizes}\nFROM {table}{joins}"),
        );
    }

    /// No count of any competitor is larger.
    fn largest_count(&self) -> i128 {
        let counts = [Role::Gold, Role::Total].into_iter().filter_map(|role| self.dataset.column(role));
        let on_one_row = counts.map(|column| column.spread.magnitude()).max().unwrap_or(0);
        on_one_row * if self.all_time { self.dataset.rows as i128 } else { 1 }
    }

    fn check_points(&self, weights: Weights) -> Result<(), Declined> {
        fits(self.largest_count() * i128::from(weights.units.into_iter().max().unwrap_or(0)))
    }

    pub(super) fn legend(&self) -> Vec<String> {
        let scaled = [Role::Population, Role::Gdp].into_iter().filter(|&role| self.size(role).scale.one() > 1);
        let scaled = scaled.map(|role| format!("  {role} is times {}", self.size(role).scale.one()));
        [format!("dataset {} is {}", self.dataset.id, quoted(&self.dataset.name))].into_iter().chain(scaled).collect()
    }

    /// The name of the country at a position.
    pub(super) fn country_at(&self, position: &str) -> String {
        format!(
            "(SELECT country FROM _countries AS named WHERE dataset = {} AND named.position = {position})",
            self.dataset.id
        )
    }
}

fn points([gold, silver, bronze]: [impl std::fmt::Display; 3]) -> String {
    format!("{gold} * gold + {silver} * silver + {bronze} * bronze")
}

impl Translate for MedalRanking {
    fn script(&self) -> Result<Script, Declined> {
        let mut script = Script { legend: self.field.legend(), ..Script::default() };
        self.add_steps(&mut script, "")?;
        let ranks: Vec<String> = self.methods.iter().map(|method| method.rank_column()).collect();
        script.exact = format!("position, {}, rank, method, {}", Figures::FIELDS, ranks.join(", "));
        let country = self.field.country_at("answer.position");
        if let (Listing::ByRank, [method]) = (&self.listing, self.methods.as_slice()) {
            script.shown = ["rank", &country, "gold", "silver", "bronze", "total"].map(str::to_owned).into();
            script.shown.extend(self.derived_columns(*method));
        } else {
            script.shown =
                vec![country, "rank".into(), choice("method", self.methods.iter().map(|method| format!("'{method}'")))];
            script.shown.extend(ranks);
        }
        script.order = match self.listing {
            Listing::ByRank => "answer.rank NULLS LAST, position",
            Listing::InFileOrder => "position",
            Listing::Asked(_) => "turn",
        }
        .into();
        Ok(script)
    }

    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<MedalStanding> {
        Ok(MedalStanding {
            position: position(row, 0)?,
            figures: Figures::read(row, 1)?,
            best: optional_count(row, 7)?.zip(count(row, 8)?.checked_sub(1)),
            ranks: (0..self.methods.len()).map(|at| optional_count(row, 9 + at)).collect::<Result<_, _>>()?,
        })
    }
}

impl MedalRanking {
    /// Steps that end in `answer`; `prefix` starts every name.
    pub(super) fn add_steps(&self, script: &mut Script, prefix: &str) -> Result<(), Declined> {
        self.field.add_field(script, prefix);
        let steps = &mut script.steps;
        let ranks = self
            .methods
            .iter()
            .map(|&method| Ok(format!(",\n       {} AS {}", self.rank_by(method)?, method.rank_column())));
        steps.add(
            format!("{prefix}ranked"),
            format!("SELECT *{}\nFROM {prefix}field", ranks.collect::<Result<String, _>>()?),
        );

        let columns: Vec<String> = self.methods.iter().map(|method| method.rank_column()).collect();
        let best = match columns.as_slice() {
            [only] => only.clone(),
            _ => format!(
                "NULLIF(MIN({}), {NO_RANK})",
                joined(columns.iter().map(|rank| format!("COALESCE({rank}, {NO_RANK})")), ",\n                     ")
            ),
        };
        steps.add(format!("{prefix}best"), format!("SELECT *, {best} AS rank\nFROM {prefix}ranked"));
        let method: String = (1..).zip(&columns).map(|(number, rank)| format!(" WHEN {rank} THEN {number}")).collect();
        let mut rows = format!("{prefix}best");
        if let Listing::Asked(asked) = &self.listing {
            steps.add_values(
                "asked",
                "turn, identity",
                (1..).zip(asked).map(|(turn, who)| format!("{turn}, {}", literal(who.as_str()))),
            );
            rows += "\nJOIN asked USING (identity)";
        }
        rows.extend(self.cut.top.map(|top| format!("\nWHERE rank <= {top}")));
        steps.add(format!("{prefix}answer"), format!("SELECT *, CASE rank{method} END AS method\nFROM {rows}"));
        Ok(())
    }

    fn rank_by(&self, method: Method) -> Result<String, Declined> {
        let rank = rank_function(self.cut);
        let Some((count, size)) = method.ratio() else {
            let order = match method {
                Method::Official => OFFICIAL_ORDER.to_owned(),
                Method::Points => {
                    self.field.check_points(self.weights).map(|()| format!("{} DESC", points(self.weights.units)))?
                }
                count => format!("{count} DESC"),
            };
            return Ok(format!("{rank} OVER (ORDER BY {order})"));
        };
        // Fewest people a medal first: dividing by the small number keeps the digits in range.
        // SQLite's division by zero is NULL, which puts those with no medal last, all level.
        let digits = quotient_digits(&size.to_string(), &count.to_string(), self.field.largest_count())?;
        let order = joined(digits.iter().map(|digit| format!("{digit} NULLS LAST")), ", ");
        let takes_zero = size == Role::Population && self.zero_population == ZeroPopulation::First;
        let is_ranked = format!("{size} {} 0", if takes_zero { ">=" } else { ">" });
        Ok(format!(
            "IIF({is_ranked}, {rank} OVER (\n         PARTITION BY {is_ranked}\n         ORDER BY {order}\n       ), NULL)"
        ))
    }

    fn derived_columns(&self, method: Method) -> Vec<String> {
        match method.ratio() {
            Some((count, size)) => {
                let (scale, per) = (self.field.size(size).scale, rate_base(size));
                let rate = rounded_quotient(&format!("{count} * {per} * {}", scale.one()), &size.to_string());
                vec![decimal(&size.to_string(), scale), rate]
            }
            None if method == Method::Points => {
                vec![decimal(&format!("({})", points(self.weights.units)), self.weights.scale)]
            }
            None => Vec::new(),
        }
    }
}

impl Translate for OwnWeights {
    fn script(&self) -> Result<Script, Declined> {
        self.entries.iter().try_for_each(|&(_, weights)| self.field.check_points(weights))?;
        let mut script = Script { legend: self.field.legend(), ..Script::default() };
        script.legend.push("The weights were found by a search; this confirms the rank that each gives.".into());
        self.field.add_field(&mut script, "");
        let steps = &mut script.steps;
        let weights = ["gold_weight", "silver_weight", "bronze_weight"];
        let all = weights.join(", ");
        let entries = (1..)
            .zip(&self.entries)
            .map(|(turn, (position, weights))| format!("{turn}, {position}, {}", joined(weights.units, ", ")));
        steps.add_values("found", &format!("turn, position, {all}"), entries);
        let rank = format!("RANK() OVER (PARTITION BY turn ORDER BY {} DESC) AS rank", points(weights));
        steps.add(
            "ranked",
            format!("SELECT found.*, field.position AS rival,\n       {rank}\nFROM found\nCROSS JOIN field"),
        );
        steps.add(
            "official",
            format!("SELECT position, RANK() OVER (ORDER BY {OFFICIAL_ORDER}) AS official_rank\nFROM field"),
        );
        steps.add("answer", "SELECT *\nFROM ranked\nCROSS JOIN official USING (position)\nWHERE rival = position");
        script.exact = "position, rank, official_rank".into();
        script.shown = vec![self.field.country_at("answer.position"), "rank".into()];
        script.shown.extend(weights.into_iter().chain(["official_rank"]).map(str::to_owned));
        script.order = "turn".into();
        Ok(script)
    }

    fn row(&self, row: &rusqlite::Row) -> rusqlite::Result<WeightedRank> {
        Ok(WeightedRank { position: position(row, 0)?, rank: count(row, 1)?, official_rank: count(row, 2)? })
    }
}
