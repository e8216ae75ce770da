//! Counts a list with a row per medal or medallist, a team's medal once.

use std::collections::{HashMap, HashSet};

use super::Medals;
use crate::country::Label;
use crate::error::{Result, problem_at};
use crate::import::Import;
use crate::import::columns::Roles;
use crate::import::layout::{Grid, Reason, RowList, body};
use crate::import::values::countries::{self, LabelColumns};
use crate::import::values::medal::{colour, is_no_medal};
use crate::import::values::{Quantity, is_missing};
use crate::import::words::Words;
use crate::sheet::Row;
use crate::store::countries::{Country, Figures};
use crate::store::{Column, Role};
use crate::text::{counted, fold, listed, plain_words, quoted};

const COLOURS: [Role; 3] = [Role::Gold, Role::Silver, Role::Bronze];

struct Award {
    line: usize,
    label: Label,
    edition: Vec<String>,
    colour: usize,
    count: i64,
    /// Equal on the rows of one team's medal; `None` where each row is a medal.
    contest: Option<String>,
}

/// The columns that tell one contest from another.
struct Contests {
    event: usize,
    columns: Vec<usize>,
    athlete: Option<usize>,
}

impl Contests {
    fn find(grid: &Grid, roles: &Roles) -> Option<Self> {
        let event = roles.free_headed(grid, Words::Event)?;
        // Where events are named "Men's …", a gender column is the athlete's, and would split mixed teams.
        let names_gender = grid.mostly(event, |text| Words::Gendered.occurs_in(&plain_words(text)));
        let has_own_gender = roles.free_headed(grid, Words::EventGender).is_some();
        let tells_apart = |&column: &usize| {
            let key = &grid.keys[column];
            Words::any_has(&[Words::Sport, Words::Event, Words::EventGender], key)
                || (Words::Gender.has(key) && !names_gender && !has_own_gender)
        };
        Some(Self {
            event,
            columns: roles.free(grid).into_iter().filter(tells_apart).collect(),
            athlete: athlete_column(grid, roles),
        })
    }

    fn of(&self, row: &Row, grid_keys: &[String]) -> Option<String> {
        let event = Some(plain_words(row.cell(self.event))).filter(|event| !event.is_empty())?;
        let is_mixed = Words::Gendered.occurs_in(&event);
        let columns = self.columns.iter().filter(|&&column| !(is_mixed && Words::Gender.has(&grid_keys[column])));
        // Two compatriots can share a place in a singles event, and win a medal each.
        let athlete = self.athlete.iter().filter(|_| Words::Solo.occurs_in(&event) && !event.contains("team"));
        Some(columns.chain(athlete).map(|&column| fold(row.cell(column).trim_end_matches('.')) + "\n").collect())
    }
}

fn athlete_column(grid: &Grid, roles: &Roles) -> Option<usize> {
    roles.free_headed(grid, Words::Athlete).or(roles.free_headed(grid, Words::Name))
}

pub fn read(import: &mut Import, medal: usize) -> Result<Medals> {
    let awards = awards(import, medal)?;
    let identities = countries::identify(import, &awards.iter().map(|award| &award.label).collect::<Vec<_>>());
    let (grid, roles) = (&import.grid, &import.roles);
    let stored = roles.assigned().filter(|(_, role)| matches!(role, Role::Country | Role::Code | Role::Year));
    let counts = COLOURS.into_iter().chain([Role::Total]).map(|role| (role.to_string(), role));
    let columns = Column::list(stored.map(|(column, role)| (grid.header(column), role)).chain(counts));

    let (mut medals, mut counts) =
        (Medals { columns, countries: Vec::new(), lines: Vec::new() }, Vec::<[i64; 3]>::new());
    let (mut index, mut counted_contests, mut teammates) = (HashMap::new(), HashSet::new(), 0);
    for (award, identity) in awards.into_iter().zip(identities) {
        let edition: Vec<String> = award.edition.iter().map(|text| fold(text)).collect();
        let at = *index.entry((identity.clone(), edition)).or_insert(counts.len());
        if at == counts.len() {
            counts.push([0; 3]);
            medals.lines.push(award.line);
            medals.countries.push(Country {
                label: award.label,
                identity,
                figures: Figures::default(),
                attributes: award.edition,
            });
        }
        if award.contest.is_none_or(|contest| counted_contests.insert((at, award.colour, contest))) {
            counts[at][award.colour] += award.count;
        } else {
            teammates += 1;
        }
    }
    for (country, counts) in medals.countries.iter_mut().zip(counts) {
        let [gold, silver, bronze] = counts.map(Some);
        country.figures = Figures { gold, silver, bronze, total: Some(counts.iter().sum()), ..Figures::default() };
    }
    if teammates > 0 {
        import.notes.info(format!("  {} shared a medal already counted", counted(teammates, "row")));
    }
    Ok(medals)
}

fn awards(import: &mut Import, medal: usize) -> Result<Vec<Award>> {
    let Import { grid, roles, notes, options, .. } = import;
    let contests = Contests::find(grid, roles);
    let count = roles
        .free_headed(grid, Words::Count)
        .filter(|&column| contests.is_none() && grid.profiles[column].is_numeric());
    match (&contests, count) {
        (Some(contests), _) => {
            let headers = listed(contests.columns.iter().map(|&column| quoted(&grid.header(column))), 8);
            notes.info(format!("  a team's medal counts once: one for each country, colour and {headers}"));
        }
        (None, Some(count)) => {
            notes.info(format!("  each row counts as many medals as {} says", quoted(&grid.header(count))))
        }
        (None, None) if athlete_column(grid, roles).is_some() => {
            notes.warn(
                "no column is headed \"Event\", so each row counts as a medal, and a team's once for each member.",
            );
        }
        (None, None) => notes.info("  each row counts as one medal"),
    }
    let (labels, editions) = (LabelColumns::new(grid, roles), roles.all(Role::Year).collect::<Vec<_>>());
    let (origin, header, keys) = (grid.origin.clone(), grid.header(medal), grid.keys.clone());
    let numbers: Vec<(usize, Quantity)> = count.iter().map(|&column| (column, Quantity::Count)).collect();
    let (mut awards, mut without_medal) = (Vec::new(), RowList::default());
    body::for_each(grid, roles, &numbers, notes, |row, values| {
        let text = row.cell(medal);
        if is_no_medal(text) || is_missing(text, &options.layout.missing_marks) {
            without_medal.add_row(row);
            return Ok(());
        }
        let by_place = || ["1", "2", "3"].iter().position(|&place| place == text.trim_end_matches(".0"));
        let colour =
            COLOURS.iter().position(|&role| colour(text) == Some(role)).or_else(by_place).ok_or_else(|| {
                let remedy = format!("Correct the cell, or add --na {} if it means no medal.", quoted(text));
                problem_at(
                    origin.cell(row.line, &header),
                    format!("{} is not gold, silver or bronze", quoted(text)),
                    remedy,
                )
            })?;
        awards.push(Award {
            line: row.line,
            label: labels.read(row)?,
            edition: editions.iter().map(|&column| row.cell(column).to_owned()).collect(),
            colour,
            count: values.first().map_or(1, |count| count.and_then(|count| count.as_whole()).unwrap_or(0) as i64),
            contest: contests.as_ref().and_then(|contests| contests.of(row, &keys)),
        });
        Ok(())
    })?;
    *grid.left_out.rows(Reason::NoMedal) = without_medal;
    if awards.is_empty() {
        return Err(problem_at(
            &origin,
            format!("no row has a medal in {}", quoted(&header)),
            "Choose the column with --column medal=HEADER.",
        ));
    }
    Ok(awards)
}
