//! The role of each column of a file: the user's choices first, then what is worked out.

use crate::error::{Result, problem_at, wrong_usage};
use crate::import::layout::Grid;
use crate::import::options::ColumnRole;
use crate::import::words::Words;
use crate::notes::Notes;
use crate::store::{Kind, Role};
use crate::text::{joined, listed, quoted};

pub struct Roles(Vec<Option<Role>>);

impl Roles {
    pub fn chosen(grid: &Grid, choices: &[ColumnRole], kind: Kind) -> Result<Self> {
        let mut roles = Self(vec![None; grid.width()]);
        for ColumnRole { role, header } in choices {
            if !roles_of(kind).contains(role) {
                let known = joined(roles_of(kind), ", ");
                return Err(wrong_usage(format!("--column: {kind} have no role {role}; theirs are {known}")));
            }
            let column = grid.column_named(header)?;
            if roles.of(column).is_some_and(|other| other != *role) {
                return Err(wrong_usage(format!("--column gives {} two roles", quoted(header))));
            }
            roles.set(column, *role);
            let may_repeat = matches!(role, Role::Project | Role::Attribute | Role::Name | Role::Year | Role::Period);
            if !may_repeat && roles.all(*role).count() > 1 {
                return Err(wrong_usage(format!("--column gives the role {role} to two columns")));
            }
        }
        Ok(roles)
    }

    pub fn of(&self, column: usize) -> Option<Role> {
        self.0[column]
    }

    pub fn set(&mut self, column: usize, role: Role) {
        self.0[column] = Some(role);
    }

    pub fn unset(&mut self, column: usize) {
        self.0[column] = None;
    }

    pub fn all(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&column| self.0[column] == Some(role))
    }

    pub fn find(&self, role: Role) -> Option<usize> {
        self.all(role).next()
    }

    /// The columns with a role, in file order.
    pub fn assigned(&self) -> impl Iterator<Item = (usize, Role)> {
        self.0.iter().enumerate().filter_map(|(column, role)| Some((column, (*role)?)))
    }

    /// The columns that have a header and no role yet.
    pub fn free(&self, grid: &Grid) -> Vec<usize> {
        (0..self.0.len()).filter(|&column| self.0[column].is_none() && !grid.headers[column].is_empty()).collect()
    }

    /// The first free column whose header is one of these words.
    pub fn free_headed(&self, grid: &Grid, words: Words) -> Option<usize> {
        self.free(grid).into_iter().find(|&column| words.has(&grid.keys[column]))
    }

    /// Gives a role to the candidate, unless another column has it already.
    pub fn offer(&mut self, role: Role, candidate: Option<usize>) {
        if let (None, Some(column)) = (self.find(role), candidate) {
            self.set(column, role);
        }
    }

    /// Offers a role to the one free column that fits it. Several that differ need the user's word.
    pub fn offer_to_only(&mut self, role: Role, grid: &Grid, fits: impl Fn(usize) -> bool) -> Result<()> {
        let candidates: Vec<usize> = self.free(grid).into_iter().filter(|&column| fits(column)).collect();
        if let (None, [first, others @ ..]) = (self.find(role), candidates.as_slice()) {
            if others.iter().any(|&other| grid.sample().any(|row| row.cell(other) != row.cell(*first))) {
                let headers = listed(candidates.iter().map(|&column| quoted(&grid.header(column))), 8);
                let remedy = format!("Choose with --column {role}=HEADER, or by the column's number.");
                return Err(problem_at(
                    grid.header_place(),
                    format!("any of {headers} could be the {role} column"),
                    remedy,
                ));
            }
            self.set(*first, role);
        }
        Ok(())
    }

    pub fn describe(&self, grid: &Grid, notes: &mut Notes) {
        let headers = |columns: Vec<usize>| listed(columns.into_iter().map(|column| quoted(&grid.header(column))), 100);
        let is_plural = |role: &Role| matches!(role, Role::Project | Role::Attribute) && self.all(*role).count() > 1;
        let (plural, single): (Vec<Role>, Vec<Role>) =
            Role::ALL.iter().filter(|&&role| self.find(role).is_some()).partition(|role| is_plural(role));
        if !single.is_empty() {
            let single = single.iter().map(|&role| match self.all(role).collect::<Vec<_>>()[..] {
                [first, _, _, .., last] => format!("{role}: {} to {}", headers(vec![first]), headers(vec![last])),
                ref few => format!("{role}: {}", headers(few.to_vec())),
            });
            notes.info(format!("  {}", joined(single, "; ")));
        }
        for role in plural {
            notes.info(format!("  {role}s: {}", headers(self.all(role).collect())));
        }
        if !self.free(grid).is_empty() {
            notes.info(format!("  not stored: {}", headers(self.free(grid))));
        }
    }
}

pub fn roles_of(kind: Kind) -> &'static [Role] {
    use Role::*;
    match kind {
        Kind::Scores => &[Id, Name, Project, Score, Period, Date, Attribute],
        Kind::Medals => &[Country, Code, Gold, Silver, Bronze, Total, Medal, Year, Population, Gdp, Attribute],
        Kind::Population => &[Country, Code, Year, Population, Attribute],
        Kind::Gdp => &[Country, Code, Year, Gdp, Attribute],
    }
}
