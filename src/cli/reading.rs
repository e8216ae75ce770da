//! The options for reading a file, which `import` and `--from` share.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use encoding_rs::Encoding;

use crate::country::Alias;
use crate::import::{ColumnRole, Header, Layout, Levels, Lines, Options, Unit};
use crate::number::DecimalMark;
use crate::sheet::{Area, Dialect};
use crate::store::Repeats;
use crate::text::Delimiter;

#[derive(clap::Args, Clone, Debug)]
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
    /// One more mark for a missing value, such as EX. Repeatable
    #[arg(long, value_name = "MARK", allow_hyphen_values = true)]
    na: Vec<String>,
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
                missing_marks: self.na.clone(),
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
