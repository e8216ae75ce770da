//! Faults that an option can mend, and the trials that find one set of options for all of a file's faults.

use std::fmt::{self, Display};

use super::options::{ColumnRole, Header, Lines, Options};
use super::values::Levels;
use crate::error::{Error, Result};
use crate::number::DecimalMark;
use crate::sheet::Area;
use crate::store::{Repeats, Role};
use crate::text::{flag, is_command, joined};

/// A file with more faults than this is not worth mending by options.
const MOST_FAULTS: usize = 8;

/// An option of reading, as advice.
#[derive(Clone, Debug, PartialEq)]
pub enum Mend {
    Sheet(String),
    Cells(Area),
    NoHeader,
    HeaderRow(usize),
    SkipRows(Vec<usize>),
    KeepRow(usize),
    /// A column by its header or its number.
    Column(Role, String),
    Missing(String),
    Excused(String),
    Levels(Levels),
    Decimal(DecimalMark),
    Repeats(Repeats),
}

impl Mend {
    pub fn applied(mends: &[Self], options: &Options) -> Options {
        let mut options = options.clone();
        for mend in mends.iter().cloned() {
            let layout = &mut options.layout;
            match mend {
                Self::Sheet(name) => layout.dialect.sheet = Some(name),
                Self::Cells(area) => layout.cells = Some(area),
                Self::NoHeader => layout.header = Header::Absent,
                Self::HeaderRow(line) => layout.header = Header::OnLine(line),
                Self::SkipRows(lines) => layout.skipped.extend(lines.into_iter().map(Lines::one)),
                Self::KeepRow(line) => layout.kept.push(Lines::one(line)),
                Self::Column(role, header) => options.columns.push(ColumnRole { role, header }),
                Self::Missing(mark) => layout.missing_marks.push(mark),
                Self::Excused(mark) => {
                    layout.missing_marks.push(mark.clone());
                    layout.excused_marks.push(mark);
                }
                Self::Levels(levels) => layout.levels = Some(levels),
                Self::Decimal(mark) => layout.decimal = Some(mark),
                Self::Repeats(rule) => options.repeats = Some(rule),
            }
        }
        options
    }
}

/// As it would be typed in a shell.
impl Display for Mend {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&match self {
            Self::Sheet(name) => flag("--sheet", name),
            Self::Cells(area) => format!("--cells {area}"),
            Self::NoHeader => "--no-header".into(),
            Self::HeaderRow(line) => format!("--header-row {line}"),
            Self::SkipRows(lines) => format!("--skip-row {}", joined(lines, ",")),
            Self::KeepRow(line) => format!("--keep-row {line}"),
            Self::Column(role, header) => flag("--column", &format!("{role}={header}")),
            Self::Missing(mark) => flag("--na", mark),
            Self::Excused(mark) => flag("--excused", mark),
            Self::Levels(levels) => flag("--levels", &joined(levels.pairs(), ",")),
            Self::Decimal(mark) => format!("--decimal {mark}"),
            Self::Repeats(rule) => format!("--repeats {rule}"),
        })
    }
}

#[derive(Clone, Debug)]
struct Offer {
    mends: Vec<Mend>,
    /// `if it means missing`.
    when: String,
}

/// What is wrong with a file, and the options that may get past it, the likeliest first.
#[derive(Clone, Debug)]
pub struct Fault {
    what: String,
    /// What to change in the file, with no full stop.
    by_hand: String,
    offers: Vec<Offer>,
    /// Said once, after all of a file's faults.
    pub remark: Option<String>,
}

impl Fault {
    pub fn at(place: impl Display, what: impl Display, by_hand: impl Into<String>) -> Self {
        Self { what: format!("{place}: {what}"), by_hand: by_hand.into(), offers: Vec::new(), remark: None }
    }

    /// An option that cannot be shown as it is typed is not offered.
    pub fn or(mut self, mends: impl IntoIterator<Item = Mend>, when: impl Into<String>) -> Self {
        let mends: Vec<Mend> = mends.into_iter().collect();
        if !mends.is_empty() && !joined(&mends, " ").contains(is_command) {
            self.offers.push(Offer { mends, when: when.into() });
        }
        self
    }
}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ending = if self.offers.is_empty() { "." } else { ", or add" };
        write!(out, "{}\n  {}{ending}", self.what, self.by_hand)?;
        self.offers.iter().try_for_each(|Offer { mends, when }| write!(out, "\n    {} {when}", joined(mends, " ")))?;
        self.remark.iter().try_for_each(|remark| write!(out, "\n  {remark}"))
    }
}

impl std::error::Error for Fault {}

/// All that is wrong with a file, and the options with which it was then read.
#[derive(Debug)]
pub struct Refusal {
    faults: Vec<String>,
    remark: Option<String>,
    mends: Vec<Mend>,
    /// The command that was typed, before and after the place for more options.
    pub command: Option<[String; 2]>,
}

impl Refusal {
    /// Tries the offers of a fault, and of those behind it, by reading the file again with `read`.
    pub fn after_trials(first: Fault, options: &Options, read: impl Fn(&Options) -> Result<()>) -> Self {
        let mut refusal = Self { faults: Vec::new(), remark: first.remark.clone(), mends: Vec::new(), command: None };
        let mut fault = first;
        loop {
            let mut passed: Vec<(Offer, Option<Error>)> = Vec::new();
            for offer in std::mem::take(&mut fault.offers) {
                let next = read(&Mend::applied(&[&refusal.mends[..], &offer.mends].concat(), options)).err();
                let is_past = match next.as_ref().map(|error| error.downcast_ref::<Fault>()) {
                    None => true,
                    Some(Some(next)) => next.what != fault.what,
                    Some(None) => false,
                };
                passed.extend(is_past.then_some((offer, next)));
            }
            // An offer that only leads to a dead end, or to many more of its kind, yields to one that reads the file.
            let leads_on = |next: &Option<Error>| {
                let next = next.as_ref().and_then(|error| error.downcast_ref::<Fault>());
                refusal.faults.len() < 2 && next.is_some_and(|next| !next.offers.is_empty())
            };
            let best = passed.iter().position(|(_, next)| next.is_none() || leads_on(next)).unwrap_or(0);
            fault.offers = passed.iter().map(|(offer, _)| offer.clone()).collect();
            fault.remark = None;
            refusal.faults.push(fault.to_string());
            let Some((offer, next)) = passed.into_iter().nth(best) else { break };
            refusal.mends.extend(offer.mends);
            match next.map(Error::downcast) {
                None => return refusal,
                Some(Ok(next)) if refusal.faults.len() < MOST_FAULTS => fault = next,
                Some(_) => break,
            }
        }
        refusal.mends.clear();
        refusal
    }
}

impl Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.faults.join("\nalso: "))?;
        self.remark.iter().try_for_each(|remark| write!(out, "\n{remark}"))?;
        let mends = joined(&self.mends, " ");
        match &self.command {
            _ if mends.is_empty() => Ok(()),
            Some([before, after]) => write!(out, "\nThis was tried, and reads the file:\n  {before} {mends}{after}"),
            None => write!(out, "\nThese options were tried, and read the file:\n  {mends}"),
        }
    }
}

impl std::error::Error for Refusal {}
