//! The user's overrides of what an import would work out for itself.

use std::ops::RangeInclusive;
use std::str::FromStr;

use clap::ValueEnum;

use super::Levels;
use crate::country::Alias;
use crate::error::{Result, wrong_usage};
use crate::number::DecimalMark;
use crate::sheet::{Area, Dialect, Frame, Orientation};
use crate::store::{Repeats, Role};
use crate::text::display_as_value;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub layout: Layout,
    pub columns: Vec<ColumnRole>,
    pub repeats: Option<Repeats>,
    pub year: Option<u16>,
    pub population_unit: Option<Unit>,
    pub gdp_unit: Option<Unit>,
    pub aliases: Vec<Alias>,
}

/// The options that describe how one particular file is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    pub dialect: Dialect,
    pub cells: Option<Area>,
    /// Whether columns are read as rows.
    pub transpose: bool,
    pub header: Header,
    pub skipped: Vec<Lines>,
    pub kept: Vec<Lines>,
    pub decimal: Option<DecimalMark>,
    /// With the marks for an excused cell, which holds no score either.
    pub missing_marks: Vec<String>,
    pub excused_marks: Vec<String>,
    pub levels: Option<Levels>,
}

impl Layout {
    pub fn frame(&self) -> Frame {
        let orientation = if self.transpose { Orientation::Sideways } else { Orientation::Upright };
        Frame { cells: self.cells.clone().unwrap_or_default(), orientation }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Header {
    #[default]
    Find,
    OnLine(usize),
    Absent,
}

/// `7` or `7-12`.
#[derive(Clone, Debug, PartialEq)]
pub struct Lines(RangeInclusive<usize>);

impl Lines {
    pub fn one(line: usize) -> Self {
        Self(line..=line)
    }

    pub fn last(&self) -> usize {
        *self.0.end()
    }

    pub fn any_holds(all: &[Self], line: usize) -> bool {
        all.iter().any(|lines| lines.0.contains(&line))
    }
}

impl std::fmt::Display for Lines {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}-{}", self.0.start(), self.0.end())
    }
}

impl FromStr for Lines {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        match (first.trim().parse(), last.trim().parse()) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self(first..=last)),
            _ => Err("give a line number from 1, or a range such as 12-20"),
        }
    }
}

/// `--column ROLE=HEADER`.
#[derive(Clone, Debug)]
pub struct ColumnRole {
    pub role: Role,
    pub header: String,
}

impl FromStr for ColumnRole {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.split_once('=').and_then(|(role, header)| {
            Some(Self { role: Role::named(&role.trim().to_lowercase())?, header: header.to_owned() })
        });
        parsed.ok_or_else(|| format!("write it as ROLE=HEADER; the roles are {}", crate::text::joined(Role::ALL, ", ")))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Unit {
    #[value(alias = "people", alias = "1")]
    Ones,
    #[value(alias = "thousand", alias = "1000")]
    Thousands,
    #[value(alias = "million", alias = "1000000")]
    Millions,
    #[value(alias = "billion")]
    Billions,
    #[value(alias = "trillion")]
    Trillions,
}

display_as_value!(Unit, DecimalMark);

impl Unit {
    pub fn size(self) -> i64 {
        1000_i64.pow(self as u32)
    }
}

impl Options {
    /// Splits a report's options between its `--from` file and its population and GDP files.
    /// Those about sizes go to the latter; those about layout to the former, if there is one.
    pub fn split_between_files(mut self, has_data_file: bool, size_files: &[Role]) -> Result<(Self, Self)> {
        let mut sizes = Self { aliases: self.aliases.clone(), ..Self::default() };
        if !size_files.is_empty() {
            sizes.population_unit = self.population_unit.take_if(|_| size_files.contains(&Role::Population));
            sizes.gdp_unit = self.gdp_unit.take_if(|_| size_files.contains(&Role::Gdp));
            sizes.columns =
                self.columns.extract_if(.., |choice| !has_data_file || size_files.contains(&choice.role)).collect();
            if !has_data_file {
                sizes.layout = std::mem::take(&mut self.layout);
            }
        }
        let has_unit = self.population_unit.or(self.gdp_unit).is_some();
        let is_used = self.layout != Layout::default() || !self.columns.is_empty();
        if !has_data_file && (is_used || has_unit) {
            return Err(wrong_usage(
                "options for reading a file need --from FILE; a stored dataset took its own when it was imported",
            ));
        }
        Ok((self, sizes))
    }
}
