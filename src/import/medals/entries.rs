//! Reads the rows of a list that hold a medal, with what each says about its event and its winner.

use crate::country::Label;
use crate::error::{Result, problem_at};
use crate::import::Import;
use crate::import::columns::Roles;
use crate::import::layout::{Grid, Reason, RowList, body};
use crate::import::values::countries::LabelColumns;
use crate::import::values::medal::{colour, is_no_medal};
use crate::import::values::{Quantity, is_missing};
use crate::import::words::Words;
use crate::limits::Held;
use crate::notes::Notes;
use crate::sheet::Row;
use crate::store::Role;
use crate::text::{flag, fold, listed, plain_words, quoted};

pub const COLOURS: [Role; 3] = [Role::Gold, Role::Silver, Role::Bronze];

pub struct Entry {
    pub row: Row,
    pub label: Label,
    /// "Brazil-1" or a boat's name, where that stood for the country.
    pub squad: String,
    pub colour: usize,
    pub count: i64,
}

impl Entry {
    /// Empty where the list has no such column, or the cell says that it has no value.
    pub fn cell(&self, column: Option<usize>) -> &str {
        column.map(|column| self.row.cell(column)).filter(|text| !is_missing(text, &[])).unwrap_or("")
    }

    /// Equal for rows that agree in these columns.
    pub fn key(&self, columns: &[usize]) -> Vec<String> {
        columns.iter().map(|&column| fold(self.row.cell(column).trim_end_matches('.'))).collect()
    }
}

/// The columns that say what a medal was for, and who won it.
pub struct ListColumns {
    pub games: Vec<usize>,
    pub event: Option<usize>,
    /// Those that tell one event of a Games from another.
    pub contest: Vec<usize>,
    pub event_gender: Option<usize>,
    /// The athlete's, or in a list with no athletes the event's.
    pub gender: Option<usize>,
    /// Whether most events have names like "Men's …", so that the others are open to all.
    pub events_name_gender: bool,
    pub athlete: Option<usize>,
    pub teams: Vec<usize>,
    pub entrant_type: Option<usize>,
    pub is_team: Option<usize>,
    count: Option<usize>,
}

impl ListColumns {
    /// Gives the role of attribute to the columns that are kept.
    pub fn find(grid: &Grid, roles: &mut Roles) -> Self {
        let first = |words| roles.free_headed(grid, words);
        let all = |words: &[Words]| -> Vec<usize> {
            roles.free(grid).into_iter().filter(|&column| Words::any_has(words, &grid.keys[column])).collect()
        };
        let names_gender = |column| grid.mostly(column, |text| Words::Gendered.occurs_in(&plain_words(text)));
        // A "Category" may as well be a weight.
        let holds_genders = |&column: &usize| {
            Words::Gender.occurs_in(&grid.keys[column])
                || names_gender(column)
                || grid.mostly(column, |text| matches!(text, "M" | "W" | "F" | "X"))
        };
        let event = first(Words::Event);
        let columns = Self {
            games: roles.all(Role::Year).collect(),
            event,
            contest: all(&[Words::Sport, Words::Event, Words::EventGender]),
            event_gender: all(&[Words::EventGender]).into_iter().find(holds_genders),
            gender: first(Words::Gender),
            events_name_gender: event.is_some_and(names_gender),
            athlete: first(Words::Athlete)
                .or(first(Words::Name))
                .or_else(|| roles.free(grid).into_iter().find(|&column| grid.keys[column] == "athlete id")),
            teams: all(&[Words::Squad]),
            entrant_type: first(Words::EntrantType),
            is_team: first(Words::IsTeam),
            count: first(Words::Count).filter(|&column| event.is_none() && grid.profiles[column].is_numeric()),
        };
        for column in all(&[Words::Sport, Words::Event, Words::EventGender, Words::Gender, Words::MedalDate]) {
            roles.set(column, Role::Attribute);
        }
        columns
    }

    pub fn describe(&self, grid: &Grid, notes: &mut Notes) {
        let header = |column: usize| quoted(&grid.header(column));
        match (self.event, self.count) {
            (Some(_), _) => {
                let headers = listed(self.contest.iter().copied().map(header), 8);
                notes.info(format!("  a team's medal counts once: one for each country, colour and {headers}"));
                notes.choices.push("A team's medal counts once.".into());
            }
            (None, Some(count)) => notes.info(format!("  each row counts as many medals as {} says", header(count))),
            (None, None) if self.athlete.is_some() => {
                notes.choices.push("The list names no events, so a team's medal counts once for each member.".into());
                notes.warn(
                    "no column is headed \"Event\", so each row counts as a medal, and a team's once for each member.",
                )
            }
            (None, None) => notes.info("  each row counts as one medal"),
        }
    }
}

pub fn read(import: &mut Import, columns: &ListColumns, medal: usize) -> Result<Vec<Entry>> {
    let Import { grid, roles, notes, options, .. } = import;
    let (labels, origin, header) = (LabelColumns::new(grid, roles), grid.origin.clone(), grid.header(medal));
    let numbers: Vec<(usize, Quantity)> = columns.count.iter().map(|&column| (column, Quantity::Count)).collect();
    let (mut entries, mut without_medal) = (Vec::new(), RowList::default());
    let mut held = Held::default();
    body::for_each(grid, roles, &numbers, notes, |row, values| {
        let text = row.cell(medal);
        if is_no_medal(text) || is_missing(text, &options.layout.missing_marks) {
            without_medal.add_row(row);
            return Ok(());
        }
        let (named, place) = (colour(text), text.trim_end_matches(".0"));
        let by_place = || ["1", "2", "3"].iter().position(|&other| other == place);
        let colour = COLOURS.iter().position(|&role| named == Some(role)).or_else(by_place).ok_or_else(|| {
            let remedy = format!("Correct the cell, or add {} if it means no medal.", flag("--na", text));
            problem_at(
                origin.cell(row.line, &header),
                format!("{} is not gold, silver or bronze", quoted(text)),
                remedy,
            )
        })?;
        let count = values.first().map_or(1, |count| count.and_then(|count| count.as_whole()).unwrap_or(0) as i64);
        // Its event and its details are copied as the medals are counted.
        held.add_country_row(3 * row.bytes(), || origin.line(row.line))?;
        entries.push(Entry { row: row.clone(), label: labels.read(row)?, squad: String::new(), colour, count });
        Ok(())
    })?;
    *grid.left_out.rows(Reason::NoMedal) = without_medal;
    if entries.is_empty() {
        let what = format!("no row has a medal in {}", quoted(&header));
        return Err(problem_at(&origin, what, "Choose the column with --column medal=HEADER."));
    }
    Ok(entries)
}
