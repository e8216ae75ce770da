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

#[derive(Default)]
pub struct Registry {
    names: HashMap<String, Identity>,
    ioc: HashMap<String, Identity>,
    iso: HashMap<String, Identity>,
    regions: HashSet<String>,
    shared: HashSet<String>,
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
        }
        let lines = include_str!("aliases.txt").lines().filter(|line| !line.starts_with('#'));
        for (identity, aliases) in lines.filter_map(|line| line.split_once(" = ")) {
            for alias in aliases.split(" | ") {
                registry.add(identity, alias);
            }
        }
        registry
    }

    fn add(&mut self, identity: &str, alias: &str) {
        let known = || Identity(identity.to_owned());
        match (identity, alias.split_once(':')) {
            (REGION, _) => _ = self.regions.insert(key(alias)),
            (SHARED, _) => _ = self.shared.insert(key(alias)),
            (_, Some(("ioc", code))) => _ = self.ioc.insert(code.to_owned(), known()),
            (_, Some(("iso", code))) => _ = self.iso.insert(code.to_owned(), known()),
            _ => _ = self.names.insert(key(alias), known()),
        }
    }

    pub fn named(&self, name: &str) -> Option<Identity> {
        self.names.get(&key(name)).cloned()
    }

    /// The country that a label's name settles. A name that two share leaves it to the code.
    pub fn settled_by_name(&self, label: &Label) -> Option<Identity> {
        let by_code = || self.coded(&label.code, CodeSystem::Ioc).or_else(|| self.coded(&label.code, CodeSystem::Iso));
        let key = key(&label.name);
        self.shared.contains(&key).then(by_code).flatten().or_else(|| self.names.get(&key).cloned())
    }

    pub fn coded(&self, code: &str, system: CodeSystem) -> Option<Identity> {
        let codes = match system {
            CodeSystem::Ioc => &self.ioc,
            CodeSystem::Iso => &self.iso,
        };
        codes.get(&code.to_ascii_uppercase()).cloned()
    }

    pub fn is_region(&self, label: &Label) -> bool {
        [&label.name, &label.code].iter().any(|text| self.regions.contains(&key(text)))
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
            "republic" | "republique" | "republica" | "republik" => "rep",
            "democratic" => "dem",
            word => word,
        });
    }
    key
}
