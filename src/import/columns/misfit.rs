//! Tells a total population, or a GDP in a common currency, from the other series that are published beside them.

use super::sizes::{is_named_in, mentions};
use crate::import::words::Words;
use crate::store::Role;
use crate::text::plain_words;

/// Why a series is no total population, or no GDP in a common currency.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    Unrelated,
    Rate,
    LocalCurrency,
    PerHead,
    Part,
}

impl Misfit {
    /// Whether someone could mean to divide by it, as by a country's women.
    pub fn is_comparable(self) -> bool {
        matches!(self, Self::PerHead | Self::Part)
    }

    pub fn sought(role: Role) -> &'static str {
        if role == Role::Gdp { "gdp in a common currency" } else { "population in total" }
    }

    /// The World Bank's name for the right series.
    pub fn wanted(role: Role) -> &'static str {
        if role == Role::Gdp { "\"GDP (current US$)\"" } else { "\"Population, total\"" }
    }

    pub fn remedy(role: Role) -> String {
        format!("Import it as the kind that it is, or download {}.", Self::wanted(role))
    }
}

pub fn misfit(role: Role, title: &str) -> Option<Misfit> {
    let plain = plain_words(title);
    // "Market exchange rates" is how a GDP was converted, and "all ages" is everyone.
    let plain =
        ["exchange rate", "all ages", "age all"].iter().fold(plain, |text, harmless| text.replace(harmless, "_"));
    let (is_gdp, has) = (role == Role::Gdp, |words| mentions(words, &plain));
    [
        (title.contains('%') || has(Words::Rate), Misfit::Rate),
        (is_gdp && has(Words::LocalCurrency), Misfit::LocalCurrency),
        (!is_named_in(role, &plain), Misfit::Unrelated),
        (has(Words::PerHead), if is_gdp { Misfit::PerHead } else { Misfit::Rate }),
        (has(Words::PartOfSize), Misfit::Part),
    ]
    .into_iter()
    .find_map(|(applies, misfit)| applies.then_some(misfit))
}
