//! What is known of a country once it has been identified: its name, its codes and its people.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::{CodeSystem, Identity, Label};

/// Where the built-in populations come from, and their year.
pub const BUILTIN_SOURCE: &str = "the World Bank, by way of the keshvar crate";
pub const BUILTIN_YEAR: i32 = 2022;

static COUNTRIES: LazyLock<HashMap<String, keshvar::Country>> =
    LazyLock::new(|| keshvar::CountryIterator::new().map(|country| (country.alpha3().to_string(), country)).collect());

impl Identity {
    /// An unknown name is its own identity, in lower case.
    pub fn is_known(&self) -> bool {
        self.0.starts_with(|c: char| c.is_ascii_uppercase())
    }

    /// Whether this is a country or territory of today, and not a former state or a team.
    pub fn is_current(&self) -> bool {
        COUNTRIES.contains_key(&self.0)
    }

    pub fn code(&self, system: CodeSystem) -> Option<String> {
        let country = COUNTRIES.get(&self.0)?;
        if system == CodeSystem::Iso { Some(self.0.clone()) } else { country.maybe_ioc().map(|code| code.to_string()) }
    }
}

/// What people are shown for a country whose latest row has this label.
pub fn current_name(label: &Label, identity: &Identity) -> String {
    let named = COUNTRIES.get(&identity.0).filter(|_| label.shown() == label.code);
    named.map_or(label.shown(), |country| country.iso_short_name()).to_owned()
}

pub fn builtin_populations() -> impl Iterator<Item = (Label, Identity, u64)> {
    COUNTRIES.iter().filter_map(|(code, country)| {
        Some((
            Label { name: country.iso_short_name().into(), code: code.clone() },
            Identity(code.clone()),
            country.maybe_population()?,
        ))
    })
}
