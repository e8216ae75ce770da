//! Finds the stored dataset that a user means.

use crate::error::{Result, problem};
use crate::store::{Database, Dataset, Kind};
use crate::text::{joined, listed, quoted};

/// The dataset of this name, or else the only one of its kind; `flag` is how to name one.
pub fn choose(database: &Database, kinds: &[Kind], name: Option<&str>, flag: &str) -> Result<Option<Dataset>> {
    let kind = joined(kinds, " or ");
    let mut of_kind: Vec<Dataset> =
        database.datasets()?.into_iter().filter(|dataset| kinds.contains(&dataset.kind)).collect();
    let names = listed(of_kind.iter().map(|dataset| quoted(&dataset.name)), 30);
    match name.map(|name| database.dataset(name)).transpose()? {
        Some(named) if !kinds.contains(&named.kind) => {
            let remedy =
                if of_kind.is_empty() { format!("Import {kind} first.") } else { format!("Choose from {names}.") };
            Err(problem(format!("{} holds {}, not {kind}", quoted(&named.name), named.kind), remedy))
        }
        Some(named) => Ok(Some(named)),
        None if of_kind.len() > 1 => {
            Err(problem(format!("several datasets hold {kind}: {names}"), format!("Choose one with {flag} NAME.")))
        }
        None => Ok(of_kind.pop()),
    }
}
