//! Says where a score sheet may have been misread, each time with the flag that reads it the other way.

use std::collections::{BTreeMap, BTreeSet};

use super::Roles;
use super::evidence::{Verdicts, different_words};
use super::headers::{by_header, says_score};
use super::verdict::Verdict;
use crate::import::layout::Grid;
use crate::import::mend::Mend;
use crate::import::values::Levels;
use crate::import::words::{Words, header_key};
use crate::notes::Notes;
use crate::number::{Decimal, Scale};
use crate::store::Role;
use crate::text::{joined, listed, plain_words, quoted};

const LEVELS: &str = include_str!("../words/levels.txt");
const MOST_NAMED: usize = 6;
const MOST_FLAGS: usize = 16;
/// More different words than this are no scale.
const MOST_LEVELS: usize = 16;

/// `--column score=Age`, ready to paste.
pub fn flag(grid: &Grid, role: Role, column: usize) -> String {
    grid.mend(role, column).to_string()
}

fn is_safe_in_quotes(text: &str) -> bool {
    !text.is_empty() && !text.contains(|c: char| crate::text::is_command(c) || "\"\\$`!".contains(c))
}

pub fn named(grid: &Grid, columns: &[usize]) -> String {
    listed(columns.iter().map(|&column| quoted(&grid.header(column))), MOST_NAMED)
}

pub fn of_verdicts(grid: &Grid, roles: &Roles, verdicts: &Verdicts, notes: &mut Notes) {
    let mut groups: BTreeMap<(String, bool), Vec<usize>> = BTreeMap::new();
    for (&column, verdict) in verdicts {
        let doubt = match (verdict, roles.of(column)) {
            (Verdict::Likely(reason), Some(Role::Attribute)) => {
                (format!("set aside as likely {}", reason.words()), true)
            }
            (Verdict::Likely(_), Some(Role::Id)) => ("taken as the ID".to_owned(), true),
            (Verdict::DoubtfulScore(reason), Some(Role::Project)) => {
                (format!("read as scores, but may be {}", reason.words()), false)
            }
            _ => continue,
        };
        groups.entry(doubt).or_default().push(column);
    }
    for ((what, is_aside), columns) in groups {
        let (wish, role) = if is_aside { ("If these are scores", Role::Score) } else { ("If so", Role::Attribute) };
        let flags = joined(columns.iter().take(MOST_FLAGS).map(|&column| flag(grid, role, column)), " ");
        notes.warn_of_roles(format!("{what}: {}. {wish}, add {flags}.", named(grid, &columns)));
    }
}

/// The text columns that look like scores.
#[derive(Default)]
pub struct Unread {
    /// Each a fact and what to do.
    pub doubts: Vec<String>,
    /// What their words are usually worth, if all are known.
    pub levels: Option<Levels>,
}

pub fn of_unread_scores(grid: &Grid, columns: &[usize]) -> Unread {
    let (mut unread, mut rated, mut all_words) = (Unread::default(), Vec::new(), BTreeMap::new());
    for &column in columns.iter().filter(|&&column| by_header(grid, column).is_none()) {
        let words = different_words(grid, column);
        let known = words.iter().take(MOST_LEVELS).filter(|word| usual_level(word).is_some()).count();
        let last_word = grid.keys[column].rsplit(' ').next().unwrap_or("");
        let is_headed_so = Words::Rating.has(last_word) && words.len() > 1;
        if grid.mostly(column, is_number_with_unit) {
            let (header, example) = (named(grid, &[column]), quoted(words.first().unwrap_or(&"")));
            unread.doubts.push(format!(
                "{header} holds text such as {example}, so it is no project. Remove the units to rank by it."
            ));
        } else if words.len() <= MOST_LEVELS && (known * 3 > words.len() * 2 || is_headed_so) {
            rated.push(column);
            all_words.extend(words.into_iter().map(|word| (word.to_lowercase(), word)));
        }
    }
    if rated.is_empty() {
        return unread;
    }
    let level = |word: &&str| usual_level(word).filter(|_| is_safe_in_quotes(word) && !word.contains(','));
    let levels: Option<BTreeSet<(i32, &str)>> = all_words.values().map(|word| Some((level(word)?, *word))).collect();
    let in_tenths = |(tenths, word): (i32, &'_ str)| (word.to_owned(), Decimal::new(tenths.into(), Scale::new(1)));
    unread.levels = levels.map(|levels| Levels::of(levels.into_iter().map(in_tenths)));
    let remedy = match &unread.levels {
        Some(levels) => format!("say what each is worth, as in {}", Mend::Levels(levels.clone())),
        None => {
            let words = listed(all_words.values().map(|word| quoted(word)), MOST_LEVELS);
            format!("say what each of {words} is worth with --levels \"WORD=NUMBER,…\"")
        }
    };
    unread.doubts.push(format!(
        "the grades in {} are words, so they do not count. To count them, {remedy}.",
        named(grid, &rated)
    ));
    unread
}

/// What a letter grade or a word for a rating is often worth, in tenths.
pub fn usual_level(text: &str) -> Option<i32> {
    let letters = [("A", 40), ("B", 30), ("C", 20), ("D", 10), ("E", 5), ("F", 0)];
    let signs = [("", 0), ("+", 3), ("*", 3), ("-", -3), ("−", -3)];
    let as_letter = letters.iter().find_map(|(letter, worth)| {
        let rest = text.strip_prefix(letter)?;
        signs.iter().find(|(sign, _)| *sign == rest).map(|(_, change)| worth + change)
    });
    as_letter.or_else(|| {
        let plain = plain_words(text);
        let mut lines = LEVELS.lines().filter_map(|line| line.split_once(": "));
        let (worth, _) = lines.find(|(_, words)| words.split(", ").any(|word| word == plain))?;
        Some(worth.parse::<i32>().ok()? * 10)
    })
}

/// `85 pts`, `12 km/h` or `17/20`, but not a date, an address or `3rd`.
fn is_number_with_unit(text: &str) -> bool {
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit() || ".,".contains(c));
    let is_word = unit.trim().chars().all(|c| c.is_alphabetic() || "/.°²★".contains(c));
    let is_out_of = unit.trim().strip_prefix('/').is_some_and(|most| most.trim().parse::<u32>().is_ok());
    unit.len() < text.len() && (is_word || is_out_of) && !matches!(unit, "st" | "nd" | "rd" | "th")
}

/// Rows named as projects are, under headers that are not, suggest that people are in the columns.
pub fn of_direction(grid: &Grid, roles: &Roles, notes: &mut Notes) {
    let is_work = |key: &str| says_score(key) || Words::Project.occurs_in(key);
    let projects: Vec<usize> = roles.all(Role::Project).collect();
    let is_a_name = |&column: &usize| {
        !is_work(&grid.keys[column]) && !grid.headers[column].contains(|c: char| c.is_ascii_digit() || c == '%')
    };
    let names = roles.find(Role::Name).unwrap_or(0);
    let is_first_headed_so =
        (names == 0 && Words::Project.has(&grid.keys[0])) || Words::Criteria.has(&grid.keys[names]);
    let rows_are_work = is_first_headed_so || grid.mostly(0, |text| is_work(&header_key(text)));
    if !grid.origin.transposed && projects.len() > 1 && rows_are_work && projects.iter().all(is_a_name) {
        notes.warn(format!("{} were read as projects. If they are people, add --transpose.", named(grid, &projects)));
    }
}

/// With no one named, a column of words that repeat may be the people of a log.
pub fn of_nameless_rows(grid: &Grid, roles: &Roles, texts: &[usize], notes: &mut Notes) {
    let may_name = |&&column: &&usize| {
        grid.profiles[column].different_words > 2
            && !Words::Remark.occurs_in(&grid.keys[column])
            && grid.mostly(column, |text| text.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase()))
            && by_header(grid, column).is_none()
    };
    if let (None, Some(&column)) = (roles.person(), texts.iter().find(may_name)) {
        notes.warn(format!(
            "no column names the rows, so each is another employee. If {} does, add {}.",
            named(grid, &[column]),
            flag(grid, Role::Name, column)
        ));
    }
}

/// Giving one column a role must not change what another counts as, unless that is said.
pub fn of_changed_roles(grid: &Grid, roles: &Roles, unnamed: &Roles, notes: &mut Notes) {
    let counts =
        |role: Option<Role>| matches!(role, Some(Role::Project | Role::Score | Role::Result | Role::Name | Role::Id));
    let has_changed = |&column: &usize| {
        let (before, now) = (unnamed.of(column), roles.of(column));
        !roles.is_named(column) && before != now && (counts(before) || counts(now))
    };
    let change = |column: usize| {
        let [before, now] =
            [unnamed, roles].map(|roles| roles.of(column).map_or("nothing".into(), |role| role.to_string()));
        format!("{} from {before} to {now}", named(grid, &[column]))
    };
    // The column that had the role gives it up, as was asked.
    let gave_way = |column: &usize| {
        let role =
            unnamed.of(*column).filter(|role| *role != Role::Project && roles.of(*column) == Some(Role::Attribute));
        role.and_then(|role| roles.find(role)).is_some_and(|taker| roles.is_named(taker))
    };
    let (asked, others): (Vec<usize>, Vec<usize>) = (0..grid.width()).filter(has_changed).partition(gave_way);
    if !asked.is_empty() {
        notes.info(format!("  --column changed {}", listed(asked.into_iter().map(change), MOST_NAMED)));
    }
    if !others.is_empty() {
        notes.warn(format!("--column also changed {}.", listed(others.into_iter().map(change), MOST_NAMED)));
    }
}
