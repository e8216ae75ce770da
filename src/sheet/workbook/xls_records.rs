//! Splits an xls file's stream into records.

pub mod record {
    pub const FORMULA: u16 = 0x0006;
    pub const END_OF_SHEET: u16 = 0x000A;
    pub const CONTINUED: u16 = 0x003C;
    pub const COLUMNS: u16 = 0x007D;
    pub const SHEET: u16 = 0x0085;
    pub const SHORT_NUMBERS: u16 = 0x00BD;
    pub const STYLE: u16 = 0x00E0;
    pub const SHARED_TEXTS: u16 = 0x00FC;
    pub const SHARED_TEXT_CELL: u16 = 0x00FD;
    pub const NUMBER: u16 = 0x0203;
    pub const ROW: u16 = 0x0208;
    pub const SHORT_NUMBER: u16 = 0x027E;
    pub const FORMAT: u16 = 0x041E;
    pub const START_OF_SHEET: u16 = 0x0809;
}

const IS_WIDE: usize = 0x01;
const HAS_PHONETICS: usize = 0x04;
const HAS_RUNS: usize = 0x08;

/// The records of one sheet, or of the workbook's own first part; charts nest inside.
pub fn records(mut stream: &[u8]) -> impl Iterator<Item = (u16, &[u8])> {
    let mut depth = 0;
    std::iter::from_fn(move || {
        let kind = word(stream, 0);
        let (data, rest) = stream.get(4..)?.split_at_checked(word(stream, 2).into())?;
        depth += i32::from(kind == record::START_OF_SHEET) - i32::from(kind == record::END_OF_SHEET);
        stream = rest;
        (depth > 0).then_some((kind, data))
    })
}

/// Whether a sheet's records lead to its end. No checksum covers them, and a wrong length swallows the cells after it.
pub fn is_whole(sheet: &[u8]) -> bool {
    let length = records(sheet).try_fold(0, |so_far, (kind, data)| {
        let expected = match kind {
            record::SHARED_TEXT_CELL | record::SHORT_NUMBER => 10,
            record::NUMBER => 14,
            record::ROW => 16,
            _ => data.len(),
        };
        (data.len() <= expected).then_some(so_far + 4 + data.len())
    });
    length.is_some_and(|end| word(sheet, end) == record::END_OF_SHEET && word(sheet, end + 2) == 0)
}

pub fn word(data: &[u8], at: usize) -> u16 {
    data.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |&bytes| u16::from_le_bytes(bytes))
}

pub fn double_word(data: &[u8], at: usize) -> usize {
    usize::from(word(data, at)) | usize::from(word(data, at + 2)) << 16
}

/// How many characters each shared text has.
pub fn shared_text_lengths(stream: &[u8]) -> Vec<usize> {
    let mut table = records(stream).skip_while(|&(kind, _)| kind != record::SHARED_TEXTS);
    let current = table.next().and_then(|(_, data)| data.get(8..)).unwrap_or_default();
    let rest = table.take_while(|&(kind, _)| kind == record::CONTINUED).map(|(_, data)| data);
    let mut texts = Continued { current, rest };
    std::iter::from_fn(|| texts.pass_text()).collect()
}

/// The bytes of a record and of those that continue it.
struct Continued<'a, I> {
    current: &'a [u8],
    rest: I,
}

impl<'a, I: Iterator<Item = &'a [u8]>> Continued<'a, I> {
    fn byte(&mut self) -> Option<usize> {
        while self.current.is_empty() {
            self.current = self.rest.next()?;
        }
        self.current.split_off_first().map(|&byte| byte.into())
    }

    fn number(&mut self, bytes: usize) -> Option<usize> {
        (0..bytes).try_fold(0, |number, at| Some(number | self.byte()? << (8 * at)))
    }

    fn pass_text(&mut self) -> Option<usize> {
        let (length, mut flags) = (self.number(2)?, self.byte()?);
        let runs = self.number(if flags & HAS_RUNS != 0 { 2 } else { 0 })?;
        let phonetics = self.number(if flags & HAS_PHONETICS != 0 { 4 } else { 0 })?;
        let mut left = length;
        loop {
            let width = 1 + (flags & IS_WIDE);
            let here = left.min(self.current.len() / width);
            (self.current, left) = (&self.current[here * width..], left - here);
            if left == 0 {
                break;
            }
            // Each record says anew how wide the characters are.
            self.current = self.rest.next()?;
            flags = self.byte()?;
        }
        (0..phonetics.saturating_add(4 * runs)).try_for_each(|_| self.byte().map(drop))?;
        Some(length)
    }
}
