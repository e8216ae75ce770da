//! A column of numbers or of texts, held compactly.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::number::Fraction;
use crate::store::packed::MISSING;

#[derive(Clone, Debug)]
pub enum Values {
    Numbers(Numbers),
    Texts(Texts),
}

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Texts(texts) => texts.chosen.len(),
        }
    }

    /// The values of these rows, in this order.
    pub fn take(&self, rows: &[u32]) -> Self {
        fn pick<T: Clone>(all: &[T], rows: &[u32]) -> Vec<T> {
            rows.iter().map(|&row| all[row as usize].clone()).collect()
        }
        match self {
            Self::Numbers(Numbers::Units { units, per }) => {
                Numbers::Units { units: pick(units, rows), per: *per }.into()
            }
            Self::Numbers(Numbers::Short { units, per }) => {
                Numbers::Short { units: pick(units, rows), per: *per }.into()
            }
            Self::Numbers(Numbers::Fractions(fractions)) => Numbers::Fractions(pick(fractions, rows)).into(),
            Self::Texts(texts) => Texts { pool: texts.pool.clone(), chosen: pick(&texts.chosen, rows) }.into(),
        }
    }

    /// In less room, but slower to calculate with.
    pub fn shortened(self) -> Self {
        let Self::Numbers(Numbers::Units { units, per }) = &self else { return self };
        let fits = |&units: &i64| units == MISSING || (i16::MIN.into()..i16::MAX.into()).contains(&units);
        if !units.iter().all(fits) {
            return self;
        }
        Numbers::Short { units: units.iter().map(|&units| units.min(i16::MAX.into()) as i16).collect(), per: *per }
            .into()
    }

    /// The same as [`Self::take`], but quicker to read from first to last.
    pub fn in_order(self, rows: &[u32]) -> Self {
        match &self {
            _ if rows.iter().copied().eq(0..self.len() as u32) => self,
            Self::Texts(texts) if texts.chosen.iter().copied().eq(0..texts.pool.ends.len() as u32) => {
                // With no copying between them, the processor waits for many scattered texts at once.
                let found = |rows: &[u32]| rows.iter().map(|&row| texts.get(row as usize)).collect::<Vec<_>>();
                rows.chunks(256).flat_map(found).collect::<Texts>().into()
            }
            _ => self.take(rows),
        }
    }

    /// Adds later rows of the same column.
    pub fn append(&mut self, later: Self) {
        match (self, later) {
            (Self::Numbers(numbers), Self::Numbers(later)) => numbers.append(later),
            (Self::Texts(texts), Self::Texts(later)) if texts.pool == later.pool => texts.chosen.extend(later.chosen),
            (Self::Texts(texts), later) => (0..later.len()).for_each(|row| texts.push(later.text(row))),
            // A value that is missing in all rows so far has no type of its own.
            (missing, later) => {
                *missing = Texts::repeated("", missing.len()).into();
                missing.append(later);
            }
        }
    }

    /// Empty text counts as missing.
    #[inline]
    pub fn is_present(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.is_present(row),
            Self::Texts(texts) => !texts.get(row).is_empty(),
        }
    }

    #[inline]
    pub fn number(&self, row: usize) -> Option<Fraction> {
        if let Self::Numbers(numbers) = self { numbers.get(row) } else { None }
    }

    /// A count or a position; 0 where there is none.
    pub fn count(&self, row: usize) -> usize {
        self.number(row).and_then(|number| usize::try_from(number.as_whole()?).ok()).unwrap_or(0)
    }

    pub fn text(&self, row: usize) -> &str {
        if let Self::Texts(texts) = self { texts.get(row) } else { "" }
    }

    /// Two rows that are both present, the lesser first.
    #[inline(always)]
    pub fn compare(&self, a: usize, b: usize) -> Ordering {
        match self {
            Self::Numbers(Numbers::Units { units, .. }) => units[a].cmp(&units[b]),
            Self::Numbers(Numbers::Short { units, .. }) => units[a].cmp(&units[b]),
            Self::Numbers(Numbers::Fractions(fractions)) => fractions[a].cmp(&fractions[b]),
            Self::Texts(texts) => texts.get(a).cmp(texts.get(b)),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Numbers {
    /// Numerators over one positive denominator, with [`MISSING`] for a gap.
    Units {
        units: Vec<i64>,
        per: i64,
    },
    /// The same in a quarter of the room, for a finished column, with `i16::MAX` for a gap.
    Short {
        units: Vec<i16>,
        per: i64,
    },
    Fractions(Vec<Option<Fraction>>),
}

impl Numbers {
    pub fn counts(counts: impl IntoIterator<Item = Option<usize>>) -> Self {
        Self::Units { units: counts.into_iter().map(|count| count.map_or(MISSING, |n| n as i64)).collect(), per: 1 }
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Units { units, .. } => units.len(),
            Self::Short { units, .. } => units.len(),
            Self::Fractions(fractions) => fractions.len(),
        }
    }

    #[inline]
    pub fn is_present(&self, row: usize) -> bool {
        match self {
            Self::Units { units, .. } => units[row] != MISSING,
            Self::Short { units, .. } => units[row] != i16::MAX,
            Self::Fractions(fractions) => fractions[row].is_some(),
        }
    }

    #[inline]
    pub fn get(&self, row: usize) -> Option<Fraction> {
        match self {
            Self::Units { units, per } => {
                (units[row] != MISSING).then(|| Fraction::new(units[row].into(), (*per).into()))
            }
            Self::Short { units, per } => {
                (units[row] != i16::MAX).then(|| Fraction::new(units[row].into(), (*per).into()))
            }
            Self::Fractions(fractions) => fractions[row].clone(),
        }
    }

    /// A quick way to most numbers: those of a column that has only whole ones.
    #[inline]
    pub fn plainly_whole(&self, row: usize) -> Option<i64> {
        match self {
            Self::Units { units, per: 1 } => Some(units[row]).filter(|&units| units != MISSING),
            Self::Short { units, per: 1 } => Some(units[row]).filter(|&units| units != i16::MAX).map(i64::from),
            _ => None,
        }
    }

    fn append(&mut self, later: Self) {
        let widened = |&units: &i16| if units == i16::MAX { MISSING } else { units.into() };
        match (&mut *self, later) {
            (_, later) if later.len() == 0 => {}
            (Self::Fractions(fractions), later) if !fractions.is_empty() => fractions.extend(later.iter()),
            (Self::Units { units, per }, Self::Units { units: more, per: own }) if *per == own => units.extend(more),
            (Self::Short { units, per }, Self::Short { units: more, per: own }) if *per == own => units.extend(more),
            (Self::Units { units, per }, Self::Short { units: more, per: own }) if *per == own => {
                units.extend(more.iter().map(widened))
            }
            (Self::Short { units, per }, Self::Units { units: more, per: own }) if *per == own => {
                *self = Self::Units { units: units.iter().map(widened).chain(more).collect(), per: own }
            }
            (none, later) if none.len() == 0 => *none = later,
            (_, later) => *self = self.iter().chain(later.iter()).collect(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Option<Fraction>> {
        (0..self.len()).map(|row| self.get(row))
    }
}

impl FromIterator<Option<Fraction>> for Numbers {
    fn from_iter<I: IntoIterator<Item = Option<Fraction>>>(numbers: I) -> Self {
        Self::Fractions(numbers.into_iter().collect())
    }
}

/// Each row chooses one text of a shared pool.
#[derive(Clone, Debug)]
pub struct Texts {
    pool: Arc<Pool>,
    chosen: Vec<u32>,
}

/// Texts end to end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Pool {
    text: String,
    ends: Vec<usize>,
}

impl Pool {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }
}

impl Texts {
    pub fn repeated(text: &str, rows: usize) -> Self {
        Self { chosen: vec![0; rows], ..[text].into_iter().collect() }
    }

    fn push(&mut self, text: &str) {
        self.chosen.push(self.pool.ends.len() as u32);
        Arc::make_mut(&mut self.pool).push(text);
    }

    #[inline]
    pub fn get(&self, row: usize) -> &str {
        let at = self.chosen[row] as usize;
        &self.pool.text[at.checked_sub(1).map_or(0, |before| self.pool.ends[before])..self.pool.ends[at]]
    }
}

impl From<Pool> for Texts {
    fn from(pool: Pool) -> Self {
        Self { chosen: (0..pool.ends.len() as u32).collect(), pool: Arc::new(pool) }
    }
}

impl<S: AsRef<str>> FromIterator<S> for Texts {
    fn from_iter<I: IntoIterator<Item = S>>(texts: I) -> Self {
        // Some processors are slow to copy an empty text that points at no memory.
        let mut pool = Pool { text: String::with_capacity(1), ends: Vec::new() };
        texts.into_iter().for_each(|text| pool.push(text.as_ref()));
        pool.into()
    }
}

impl From<Numbers> for Values {
    fn from(numbers: Numbers) -> Self {
        Self::Numbers(numbers)
    }
}

impl From<Texts> for Values {
    fn from(texts: Texts) -> Self {
        Self::Texts(texts)
    }
}
