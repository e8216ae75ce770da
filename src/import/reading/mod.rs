//! Chooses which table of a file is ranked, and which way up it lies.
//!
//! A reading is a guess that the sheet can confirm. Each block of each tab is read on trial, from its first rows
//! alone, and the one with the best evidence is taken. An option only narrows the candidates.

mod blocks;
mod evidence;
mod outside;
mod sideways;

use super::mend::Mend;
use super::options::{Header, Layout, Lines, Options};
use crate::sheet::{Area, Form, Frame, Orientation, Row, Tabs};
use evidence::Evidence;
pub use outside::Outside;

/// A dashboard may have dozens of small tables.
const MOST_BLOCKS_A_TAB: usize = 12;

#[derive(Clone, Debug)]
pub struct Reading {
    pub tab: usize,
    pub frame: Frame,
}

pub struct Choice {
    pub reading: Reading,
    /// Another table that is as well borne out, and ranks the same entrants differently.
    pub rival: Option<Rival>,
}

pub struct Rival {
    /// `the sheet "Term 2"`.
    pub place: String,
    pub mends: Vec<Mend>,
}

impl Reading {
    /// For a file about countries, which is one table.
    pub fn as_told(tabs: &Tabs, layout: &Layout) -> Self {
        Self { tab: tabs.likeliest(), frame: layout.frame() }
    }
}

/// The reading of a score sheet.
pub fn choose(tabs: &Tabs, options: &Options) -> Choice {
    let usual = Reading::as_told(tabs, &options.layout);
    if tabs.all()[usual.tab].is_past_a_limit() {
        return Choice { reading: usual, rival: None };
    }
    let held = (0..tabs.all().len()).filter(|&tab| !tabs.all()[tab].is_past_a_limit());
    let blocks: Vec<Block> = held.flat_map(|tab| Block::all(tabs, tab, &options.layout)).collect();
    if let [Block { reading, may_turn: false }] = &blocks[..] {
        return Choice { reading: reading.clone(), rival: None };
    }
    let tried: Vec<Evidence> = blocks.into_iter().map(|block| block.tried(tabs, options)).collect();
    let Some(first) = tried.iter().find(|evidence| evidence.reading.tab == usual.tab) else {
        return Choice { reading: usual, rival: None };
    };
    let best = tried.iter().fold(first, |best, next| if next.outweighs(best) { next } else { best });
    let rival =
        tried.iter().filter(|other| other.rivals(best)).find_map(|other| Rival::tried(tabs, other, best, options));
    Choice { reading: best.reading.clone(), rival }
}

/// One table of a tab.
struct Block {
    reading: Reading,
    /// Whether it is worth trying on its side too.
    may_turn: bool,
}

impl Block {
    fn all(tabs: &Tabs, index: usize, layout: &Layout) -> Vec<Self> {
        let (tab, told) = (&tabs.all()[index], layout.frame());
        let is_skipped = |row: &&Row| !layout.transpose && Lines::any_holds(&layout.skipped, row.line);
        let rows: Vec<&Row> = tab.corner().iter().filter(|row| !is_skipped(row)).collect();
        let mut areas = if layout.cells.is_some() { Vec::new() } else { blocks::find(tab, &rows) };
        if !layout.transpose {
            if let Header::OnLine(line) = layout.header {
                areas.retain(|area| area.holds_line(line));
            }
            let last_kept = layout.kept.iter().map(Lines::last).max().unwrap_or(0);
            areas.iter_mut().for_each(|area| area.rows.end = area.rows.end.max(last_kept));
        }
        areas.truncate(MOST_BLOCKS_A_TAB);
        if areas.is_empty() {
            areas.push(told.cells);
        }
        let block = |cells: Area| Self {
            may_turn: !layout.transpose && layout.header == Header::Find && sideways::may_be(tab, &cells),
            reading: Reading { tab: index, frame: Frame { cells, orientation: told.orientation } },
        };
        areas.into_iter().map(block).collect()
    }

    fn tried(self, tabs: &Tabs, options: &Options) -> Evidence {
        let mut turned = self.reading.clone();
        turned.frame.orientation = Orientation::Sideways;
        let as_it_lies = Evidence::of(tabs, self.reading, options);
        let turned = self.may_turn.then(|| Evidence::of(tabs, turned, options));
        turned.filter(|turned| turned.is_shown_sideways(&as_it_lies)).unwrap_or(as_it_lies)
    }
}

impl Rival {
    /// `None` unless the options that name the other table do read it.
    fn tried(tabs: &Tabs, other: &Evidence, best: &Evidence, options: &Options) -> Option<Self> {
        let tab = &tabs.all()[other.reading.tab];
        let mut mends = Vec::new();
        let mut places = Vec::new();
        if let Form::Workbook { sheet, .. } = &tab.origin.form {
            mends.push(Mend::Sheet(sheet.clone()));
            places.push(format!("the sheet {}", crate::text::quoted(sheet)));
        }
        if other.reading.tab == best.reading.tab {
            let cells: Area = other.cells.clone()?;
            places = vec![format!("the table in {cells}")];
            mends.push(Mend::Cells(cells));
        }
        let options = Mend::applied(&mends, options);
        let again =
            Block::all(tabs, other.reading.tab, &options.layout).into_iter().map(|block| block.tried(tabs, &options));
        let again = again.reduce(|best, next| if next.outweighs(&best) { next } else { best })?;
        again.is_same_table(other).then(|| Self { place: places.concat(), mends })
    }
}
