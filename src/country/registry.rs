//! Every known name and code: keshvar's countries, and what `aliases.txt` adds to them.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use super::{CodeSystem, Identity, Label};
use crate::text::plain_words;

pub static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::build);

/// The identity under which `aliases.txt` lists totals over several countries.
const REGION: &str = "region";
/// And names that two countries share.
const SHARED: &str = "shared";
/// And places of today that keshvar lacks.
const CURRENT: &str = "current";

#[derive(Default)]
pub struct Facts {
    pub name: &'static str,
    pub ioc: Option<String>,
    pub iso: Option<String>,
    pub population: Option<u64>,
    pub is_current: bool,
    /// Former states, teams and parts of countries are not.
    is_in_iso_list: bool,
}

#[derive(Default)]
pub struct Registry {
    pub facts: HashMap<Identity, Facts>,
    names: HashMap<String, Identity>,
    ioc: HashMap<String, Identity>,
    iso: HashMap<String, Identity>,
    regions: HashSet<String>,
    shared: HashSet<String>,
    old_names: HashSet<String>,
    /// Countries with a code that is listed as another's.
    reused: HashSet<(Identity, String)>,
}

impl Registry {
    fn build() -> Self {
        let mut registry = Self::default();
        for country in keshvar::CountryIterator::new() {
            let identity = Identity(country.alpha3().to_string());
            for code in [country.alpha3().to_string(), country.alpha2().to_string()] {
                registry.iso.insert(code, identity.clone());
            }
            registry.ioc.extend(country.maybe_ioc().map(|code| (code.to_string(), identity.clone())));
            let official = [country.iso_short_name(), country.iso_long_name()];
            // A name in another script would be keyed by its transliteration, which may collide.
            let latin = country.unofficial_name_list().iter().filter(|name| name.chars().all(|c| c < '\u{300}'));
            for name in official.iter().chain(latin) {
                registry.names.insert(key(name), identity.clone());
            }
            let facts = Facts {
                name: country.iso_short_name(),
                ioc: country.maybe_ioc().map(|code| code.to_string()),
                iso: Some(identity.0.clone()),
                population: country.maybe_population(),
                is_current: true,
                is_in_iso_list: true,
            };
            registry.facts.insert(identity, facts);
        }
        let lines = include_str!("aliases.txt").lines().filter(|line| !line.starts_with('#'));
        for (identity, aliases) in lines.filter_map(|line| line.split_once(" = ")) {
            for alias in aliases.split(" | ") {
                registry.add(identity, alias);
            }
        }
        registry
    }

    fn add(&mut self, identity: &str, alias: &'static str) {
        match identity {
            REGION => _ = self.regions.insert(key(alias)),
            SHARED => _ = self.shared.insert(key(alias)),
            CURRENT => self.facts.entry(Identity(alias.to_owned())).or_default().is_current = true,
            _ => self.add_to_country(Identity(identity.to_owned()), alias),
        }
    }

    fn add_to_country(&mut self, identity: Identity, alias: &'static str) {
        let facts = self.facts.entry(identity.clone()).or_default();
        let (kind, text) = alias.split_once(':').unwrap_or(("", alias));
        match kind {
            "ioc" => facts.ioc = Some(text.to_owned()),
            "iso" => _ = facts.iso.get_or_insert_with(|| text.to_owned()),
            "name" => facts.name = text,
            "old" => _ = self.old_names.insert(key(text)),
            _ => {}
        }
        match kind {
            "ioc" | "past" => _ = self.ioc.insert(text.to_owned(), identity),
            "iso" => _ = self.iso.insert(text.to_owned(), identity),
            "also" => _ = self.reused.insert((identity, text.to_owned())),
            _ => _ = self.names.insert(key(text), identity),
        }
    }

    pub fn named(&self, name: &str) -> Option<Identity> {
        // The IMF writes "China, People's Republic of".
        let turned = || {
            let (country, title) =
                name.split_once(',').filter(|_| name.ends_with(" of") || name.ends_with(" of the"))?;
            self.names.get(&key(&format!("{title} {country}")))
        };
        self.names.get(&key(name)).or_else(turned).cloned()
    }

    pub fn is_old_name(&self, name: &str) -> bool {
        self.old_names.contains(&key(name))
    }

    /// The country that a label means in either code system: that of a former state's code, else that
    /// of its name. A name that two share leaves it to the code.
    pub fn settled(&self, label: &Label) -> Option<Identity> {
        let (named, ioc) = (self.named(&label.name), self.coded(&label.code, CodeSystem::Ioc));
        let stands_apart =
            ioc.as_ref().and_then(|coded| self.facts.get(coded)).is_some_and(|facts| !facts.is_in_iso_list);
        let is_reused = |named: &Identity| self.reused.contains(&(named.clone(), label.code.to_ascii_uppercase()));
        if stands_apart && !named.as_ref().is_some_and(is_reused) {
            ioc
        } else if self.shared.contains(&key(&label.name)) {
            ioc.or_else(|| self.coded(&label.code, CodeSystem::Iso)).or(named)
        } else {
            named
        }
    }

    pub fn coded(&self, code: &str, system: CodeSystem) -> Option<Identity> {
        let codes = match system {
            CodeSystem::Ioc => &self.ioc,
            CodeSystem::Iso => &self.iso,
        };
        codes.get(&code.to_ascii_uppercase()).cloned()
    }

    pub fn is_region(&self, label: &Label) -> bool {
        let unqualified = label.name.split_once(" (").map_or("", |(name, _)| name);
        [&label.name, unqualified, &label.code].iter().any(|text| self.regions.contains(&key(text)))
    }
}

/// A name without the accents, punctuation and small words that vary between publishers.
fn key(name: &str) -> String {
    let words = plain_words(name);
    let mut key = String::with_capacity(words.len());
    for word in words.split(' ') {
        key.push_str(match word {
            "the" | "of" | "and" => "",
            "saint" => "st",
            "island" | "islands" | "isl" | "isls" => "is",
            "republic" | "republique" | "republica" | "republik" => "rep",
            "democratic" => "dem",
            word => word,
        });
    }
    key
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_added_code_is_another_countrys_in_iso() {
        let of_today: HashSet<String> =
            keshvar::CountryIterator::new().filter_map(|country| Some(country.maybe_ioc()?.to_string())).collect();
        for (code, identity) in REGISTRY.ioc.iter().filter(|(code, _)| !of_today.contains(*code)) {
            assert!(REGISTRY.iso.get(code).is_none_or(|other| other == identity), "{code}");
        }
    }

    #[test]
    fn each_countrys_own_name_and_codes_lead_back_to_it() {
        for (identity, facts) in &REGISTRY.facts {
            assert_eq!(REGISTRY.named(facts.name).as_ref(), Some(identity), "{}", facts.name);
            for (code, system) in [(&facts.ioc, CodeSystem::Ioc), (&facts.iso, CodeSystem::Iso)] {
                assert!(code.iter().all(|code| REGISTRY.coded(code, system).as_ref() == Some(identity)), "{code:?}");
            }
        }
    }
}
