//! Finds the country of a medal table that a user means by a name or a code.

use itertools::Itertools;

use super::roll::{Roll, Row};
use crate::country::Identity;
use crate::error::{Result, problem};
use crate::text::{fold, quoted, suggestion};

impl Roll {
    /// The countries of the table that a name or code may mean, or else whichever known ones it may.
    fn meanings(&self, name: &str) -> Vec<Identity> {
        let spelled = self.stored.iter().position(|country| country.label.is_spelled(name));
        let own = Identity::meanings(name);
        // "Germany" may also stand beside the codes of its former halves.
        let is_here = matches!(&own[..], [only] if self.stored.iter().zip(&self.identities).any(|(country, identity)| identity == only && country.label.is_spelled(name)));
        let meanings = spelled.filter(|_| !is_here).map_or(own, |row| vec![self.identities[row].clone()]);
        let (present, others): (Vec<_>, Vec<_>) =
            meanings.into_iter().partition(|identity| self.identities.contains(identity));
        if present.is_empty() { others.into_iter().filter(Identity::is_known).take(1).collect() } else { present }
    }

    pub fn identity_named(&self, name: &str) -> Result<Identity> {
        match self.meanings(name).as_slice() {
            [only] => Ok(only.clone()),
            [] => Err(problem(
                format!("{} is no country that is known or in the table", quoted(name)),
                suggestion(name, self.stored.iter().map(|country| country.label.shown()).unique()),
            )),
            both => {
                let shown =
                    both.iter().filter_map(|identity| self.identities.iter().position(|other| other == identity));
                Err(problem(
                    format!(
                        "the code {} stands for both {}",
                        quoted(name),
                        shown.map(|row| self.stored[row].label.shown()).join(" and ")
                    ),
                    "Ask by name.",
                ))
            }
        }
    }

    /// The first row of the entrant that a name means; a bloc's member means the bloc.
    pub fn find(&self, name: &str, contest: &str) -> Result<&Row> {
        let key = match self.blocs.iter().find(|bloc| fold(&bloc.name) == fold(name)) {
            Some(bloc) => Some(bloc.key.clone()),
            None if self.meanings(name).is_empty() => None,
            None => Some(self.entrant_of(&self.identity_named(name)?)),
        };
        self.rows.iter().find(|row| Some(&row.entrant) == key.as_ref()).ok_or_else(|| {
            problem(
                format!("{} is not among the {contest}", quoted(name)),
                suggestion(name, self.entrants().map(|row| self.label(row).shown())),
            )
        })
    }

    fn entrant_of(&self, identity: &Identity) -> String {
        let bloc = self.blocs.iter().find(|bloc| bloc.members.iter().any(|(member, _)| member == identity));
        bloc.map_or(identity.as_str(), |bloc| &bloc.key).to_owned()
    }
}
