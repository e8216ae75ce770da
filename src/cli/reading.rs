//! The options for reading a file, which `import` and `--from` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use crate::country::Alias;
use crate::import::{ColumnRole, Header, Layout, Levels, Lines, Options, Unit};
use crate::number::DecimalMark;
use crate::rule::file::{RuleFile, Setting};
use crate::sheet::{Area, Dialect};
use crate::store::{Repeats, Role};
use crate::text::{Delimiter, fold};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Reading a file")]
pub struct Reading {
    /// The character between cells, or comma, semicolon, tab or bar (default: found from the file)
    #[arg(short, long, value_name = "C")]
    delimiter: Option<Delimiter>,
    /// The text's encoding, such as windows-1252 (default: UTF-8, or as its byte-order mark says)
    #[arg(short, long, value_name = "NAME", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
    /// A workbook's sheet, by name or number, or all (default: the one whose table is best borne out)
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Read only these cells, such as A3:F20; their first row is the header
    #[arg(long, value_name = "RANGE")]
    cells: Option<Area>,
    /// People are in columns, and projects in rows
    #[arg(long)]
    transpose: bool,
    /// Leave out a workbook's hidden rows and columns
    #[arg(long)]
    visible: bool,
    /// The line or row of the header, from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    header_row: Option<u32>,
    /// The file has no header: its columns are called A, B, C and so on
    #[arg(long, conflicts_with = "header_row")]
    no_header: bool,
    /// Leave out a line, or a range such as 12-20. Repeatable
    #[arg(long, value_name = "N", value_delimiter = ',')]
    skip_row: Vec<Lines>,
    /// Keep a line that looks like a summary or a note. Repeatable
    #[arg(long, value_name = "N", value_delimiter = ',')]
    keep_row: Vec<Lines>,
    /// The decimal mark (default: found from the file)
    #[arg(long, value_enum, value_name = "MARK")]
    decimal: Option<DecimalMark>,
    /// One more mark for a missing value, such as absent. Repeatable
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    na: Vec<String>,
    /// A mark for work that is excused, such as EX: left out even where a missing score is 0. Repeatable
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    excused: Vec<String>,
    /// Give a column, by header or number, a role: id, name, project, score, result, period, date, country, code,
    /// gold, silver, bronze, total, medal, year, population, gdp or attribute. Repeatable
    #[arg(long, value_name = "ROLE=HEADER")]
    column: Vec<ColumnRole>,
    /// Words or letters that stand for scores, such as "Below=1,Meets=2,Exceeds=3"
    #[arg(long, value_name = "WORD=N,…")]
    levels: Option<Levels>,
    /// What counts when someone has several rows; latest goes by the date column. It works on a stored dataset too
    #[arg(long, value_name = "RULE", value_parser = repeats(), ignore_case = true)]
    repeats: Option<Repeats>,
    /// The year of population or GDP figures (default: the Games' own, else the latest)
    #[arg(long, value_name = "YEAR")]
    year: Option<u16>,
    /// The unit of populations (default: as the header says, else people)
    #[arg(long, value_enum, value_name = "UNIT", ignore_case = true)]
    population_unit: Option<Unit>,
    /// The unit of GDP figures (default: as the header says, else ones)
    #[arg(long, value_enum, value_name = "UNIT", ignore_case = true)]
    gdp_unit: Option<Unit>,
    /// Read the name or code FROM as the country TO. Repeatable
    #[arg(long, value_name = "FROM=TO")]
    alias: Vec<Alias>,
}

fn repeats() -> impl TypedValueParser<Value = Repeats> {
    let names = PossibleValuesParser::new(Repeats::ALL.iter().map(|rule| rule.name()));
    names.try_map(|name| Repeats::named(&name.to_lowercase()).ok_or("no such rule"))
}

fn parse_encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    let known = |name: &str| Encoding::for_label_no_replacement(name.as_bytes());
    known(name)
        .or_else(|| known(&name.replace('-', "")))
        .ok_or("give a name such as utf-8, windows-1252, latin1, macintosh or utf-16le")
}

impl Reading {
    /// Lists add up, and any other option of `later` replaces this one's.
    pub fn overridden_by(self, later: Self) -> Self {
        let is_named_again =
            |earlier: &ColumnRole| later.column.iter().any(|choice| fold(&choice.header) == fold(&earlier.header));
        let mut column: Vec<ColumnRole> = self.column.into_iter().filter(|earlier| !is_named_again(earlier)).collect();
        column.extend(later.column);
        Self {
            delimiter: later.delimiter.or(self.delimiter),
            encoding: later.encoding.or(self.encoding),
            sheet: later.sheet.or(self.sheet),
            cells: later.cells.or(self.cells),
            transpose: self.transpose || later.transpose,
            visible: self.visible || later.visible,
            header_row: later.header_row.or(self.header_row),
            no_header: later.no_header || (self.no_header && later.header_row.is_none()),
            skip_row: [self.skip_row, later.skip_row].concat(),
            keep_row: [self.keep_row, later.keep_row].concat(),
            decimal: later.decimal.or(self.decimal),
            na: [self.na, later.na].concat(),
            excused: [self.excused, later.excused].concat(),
            column,
            levels: later.levels.or(self.levels),
            repeats: later.repeats.or(self.repeats),
            year: later.year.or(self.year),
            population_unit: later.population_unit.or(self.population_unit),
            gdp_unit: later.gdp_unit.or(self.gdp_unit),
            alias: [self.alias, later.alias].concat(),
        }
    }

    /// With what a rule's own sections say about a file: that a person has several rows, and what tells them apart.
    pub fn implied_by(self, file: Option<&RuleFile>) -> Self {
        let across =
            file.and_then(RuleFile::across).map(|header| ColumnRole { role: Role::Period, header: header.into() });
        let repeats = file.and_then(RuleFile::first_repeats).filter(|_| across.is_none());
        Self { column: across.into_iter().collect(), repeats, ..Self::default() }.overridden_by(self)
    }

    /// What still applies once a file is stored.
    pub fn once_stored(self) -> Self {
        Self { repeats: self.repeats, ..Self::default() }
    }

    pub fn has_excused_marks(&self) -> bool {
        !self.excused.is_empty()
    }

    /// As the top of a rule file would state them, but for `repeats`.
    pub fn settings(&self) -> Vec<Setting> {
        let text = |key, value: Option<String>| value.map(|value| Setting::text(key, value));
        let settings = [
            text("delimiter", self.delimiter.map(|delimiter| delimiter.to_string())),
            text("encoding", self.encoding.map(|encoding| encoding.name().to_owned())),
            text("sheet", self.sheet.clone()),
            text("cells", self.cells.as_ref().map(Area::to_string)),
            Setting::flag("transpose", self.transpose),
            Setting::flag("visible", self.visible),
            text("header-row", self.header_row.map(|row| row.to_string())),
            Setting::flag("no-header", self.no_header),
            Setting::list("skip-row", &self.skip_row),
            Setting::list("keep-row", &self.keep_row),
            text("decimal", self.decimal.map(|mark| mark.to_string())),
            Setting::list("na", &self.na),
            Setting::list("excused", &self.excused),
            Setting::list("column", self.column.iter().map(|choice| format!("{}={}", choice.role, choice.header))),
            Setting::list("levels", self.levels.iter().flat_map(Levels::pairs)),
        ];
        settings.into_iter().flatten().collect()
    }

    pub fn options(&self) -> Options {
        let header = self.header_row.map_or(Header::Find, |line| Header::OnLine(line as usize));
        Options {
            layout: Layout {
                dialect: Dialect {
                    delimiter: self.delimiter,
                    encoding: self.encoding,
                    sheet: self.sheet.clone(),
                    only_visible: self.visible,
                },
                cells: self.cells.clone(),
                transpose: self.transpose,
                header: if self.no_header { Header::Absent } else { header },
                skipped: self.skip_row.clone(),
                kept: self.keep_row.clone(),
                decimal: self.decimal,
                missing_marks: [&self.na[..], &self.excused].concat(),
                excused_marks: self.excused.clone(),
                levels: self.levels.clone(),
            },
            columns: self.column.clone(),
            repeats: self.repeats,
            year: self.year,
            population_unit: self.population_unit,
            gdp_unit: self.gdp_unit,
            aliases: self.alias.clone(),
        }
    }
}
