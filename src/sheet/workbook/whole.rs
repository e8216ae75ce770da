//! A workbook as its formulas see it: every tab, hidden or not, and each number as it is held and not as it is shown.

use std::cell::{Cell, OnceCell, RefCell};

use super::book::Book;
use super::cells::Cells;
use super::names::Names;
use crate::error::Result;
use crate::number::Fraction;
use crate::sheet::area::Position;
use crate::sheet::formulas::Formula;
use crate::sheet::row::Stored;
use crate::text::fold_case;

pub struct Workbook<'a> {
    pub names: Names,
    tab_names: Vec<String>,
    /// Takes a tab's number, and the bytes that the others hold.
    read_tab: Box<dyn Fn(usize, usize) -> Result<Cells> + 'a>,
    /// Each is read when a formula first reaches it. `None` for one that is damaged or past a limit.
    tabs: Vec<OnceCell<Option<Cells>>>,
    held_bytes: Cell<usize>,
}

/// What a cell holds.
pub enum Saved<'t> {
    Blank,
    Number(Fraction, Unit),
    Text(&'t str),
    /// A date, a number that is shown in thousands, a formula with no value, or any cell of a tab that was not read.
    Unknown,
}

/// How a number is shown, and so read as a score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Unit {
    Plain,
    Percent,
    /// A time is held in days.
    Seconds,
}

impl Unit {
    /// What a cell that holds 1 is read as.
    pub fn factor(self) -> Fraction {
        Fraction::whole(match self {
            Self::Plain => 1,
            Self::Percent => 100,
            Self::Seconds => 86_400,
        })
    }
}

impl<'a> Workbook<'a> {
    pub fn open(file: &'a str, bytes: &'a [u8]) -> Result<Self> {
        let mut book = Book::open(file, bytes)?;
        // Without them, a formula that uses one is refused, and the others are still read.
        let names = book.take_names().unwrap_or_default();
        let tab_names: Vec<String> = book.tabs.iter().map(|tab| tab.name.clone()).collect();
        let book = RefCell::new(book);
        Ok(Self {
            names,
            tabs: tab_names.iter().map(|_| OnceCell::new()).collect(),
            tab_names,
            read_tab: Box::new(move |tab, held_bytes| book.borrow_mut().take(tab, held_bytes)),
            held_bytes: 0.into(),
        })
    }

    pub fn tab_named(&self, name: &str) -> Option<usize> {
        let position = |is_meant: &dyn Fn(&String) -> bool| self.tab_names.iter().position(is_meant);
        position(&|own| own == name).or_else(|| position(&|own| fold_case(own) == fold_case(name)))
    }

    pub fn tab_name(&self, tab: usize) -> &str {
        &self.tab_names[tab]
    }

    fn cells(&self, tab: usize) -> Option<&Cells> {
        let read = || {
            let cells = (self.read_tab)(tab, self.held_bytes.get()).ok()?;
            self.held_bytes.set(self.held_bytes.get() + cells.bytes() + cells.formulas.bytes());
            cells.excess.is_none().then_some(cells)
        };
        self.tabs.get(tab)?.get_or_init(read).as_ref()
    }

    /// Whether the tab's formulas are all known, as they are below their limit.
    pub fn has_every_formula(&self, tab: usize) -> bool {
        self.cells(tab).is_some_and(|cells| cells.formulas.has_room())
    }

    pub fn formula(&self, tab: usize, at: Position) -> Option<&Formula> {
        self.cells(tab)?.formulas.get(at)
    }

    /// How many rows and columns it takes to hold all of a tab's values.
    pub fn extent(&self, tab: usize) -> (usize, usize) {
        let Some(Cells { rows, .. }) = self.cells(tab) else { return (1, 1) };
        let width = rows.values().map(|row| row.width()).max();
        (rows.last_key_value().map_or(0, |(&last, _)| last as usize + 1), width.unwrap_or(0))
    }

    pub fn saved(&self, tab: usize, at: Position) -> Saved<'_> {
        let Some(cells) = self.cells(tab) else { return Saved::Unknown };
        let column = at.1 as usize;
        let (text, stored) =
            cells.rows.get(&at.0).map_or(("", Stored::Text), |row| (row.cell(column), row.stored(column)));
        let (shown, unit) = match stored {
            _ if text.is_empty() && cells.unsaved_formulas.binary_search(&at).is_ok() => return Saved::Unknown,
            _ if text.is_empty() && !cells.formulas.has(at) => return Saved::Blank,
            Stored::Text => return Saved::Text(text),
            Stored::ScaledNumber | Stored::Date | Stored::YearlessDate => return Saved::Unknown,
            Stored::Duration => (seconds(text), Unit::Seconds),
            Stored::Number if let Some(percent) = text.strip_suffix('%') => (Fraction::parse(percent), Unit::Percent),
            Stored::Number | Stored::Money(_) => {
                return Fraction::parse(text).map_or(Saved::Unknown, |held| Saved::Number(held, Unit::Plain));
            }
        };
        shown.and_then(|shown| shown.over(&unit.factor())).map_or(Saved::Unknown, |held| Saved::Number(held, unit))
    }
}

/// Of `h:mm:ss`.
fn seconds(text: &str) -> Option<Fraction> {
    let add = |so_far: Fraction, part| Some(&(&so_far * &Fraction::whole(60)) + &Fraction::parse(part)?);
    let size = text.trim_start_matches('-').split(':').try_fold(Fraction::ZERO, add)?;
    Some(if text.starts_with('-') { -&size } else { size })
}
