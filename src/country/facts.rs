//! What is known of a country once it has been identified: its name, its codes and its people.

use super::registry::REGISTRY;
use super::{CodeSystem, Identity, Label, is_known_code};

/// Where the built-in populations come from, and their year.
pub const BUILTIN_SOURCE: &str = "the World Bank, by way of the keshvar crate";
pub const BUILTIN_YEAR: i32 = 2022;

impl Identity {
    /// An unknown name is its own identity, in lower case.
    pub fn is_known(&self) -> bool {
        self.0.starts_with(|c: char| c.is_ascii_uppercase())
    }

    /// Whether this is a country or territory of today, and not a former state or a team.
    pub fn is_current(&self) -> bool {
        REGISTRY.facts.get(self).is_some_and(|facts| facts.is_current)
    }

    pub fn code(&self, system: CodeSystem) -> Option<String> {
        let facts = REGISTRY.facts.get(self)?;
        match system {
            CodeSystem::Ioc => facts.ioc.clone(),
            CodeSystem::Iso => facts.iso.clone(),
        }
    }
}

const FORMAL_WORDS: [&str; 7] =
    ["Republic of", "Arab Republic", "Democratic Republic", "Federation", " of America", "State of", ", Rep"];

/// What people are shown for a country whose latest row has this label: the file's own name, unless
/// that is a bare code, a formal title, a name given up, or another country's ("Germany" beside GDR).
pub fn current_name(label: &Label, identity: &Identity) -> String {
    let misleads = |named: Identity| {
        if named == *identity {
            REGISTRY.is_old_name(&label.name)
        } else {
            REGISTRY.settled(label).as_ref() == Some(identity)
        }
    };
    let is_bare_code = label.shown() == label.code && is_known_code(&label.code);
    let is_formal = FORMAL_WORDS.iter().any(|words| label.name.contains(words))
        && REGISTRY
            .facts
            .get(identity)
            .is_some_and(|facts| !FORMAL_WORDS.iter().any(|words| facts.name.contains(words)));
    let is_replaced = is_formal || is_bare_code || REGISTRY.named(&label.name).is_some_and(misleads);
    REGISTRY.facts.get(identity).filter(|_| is_replaced).map_or(label.shown(), |facts| facts.name).to_owned()
}

pub fn builtin_populations() -> impl Iterator<Item = (Label, Identity, u64)> {
    REGISTRY.facts.iter().filter_map(|(identity, facts)| {
        Some((Label { name: facts.name.into(), code: identity.0.clone() }, identity.clone(), facts.population?))
    })
}
