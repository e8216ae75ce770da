//! Splits UTF-8 bytes into records in bounded memory, and finds the quotes that CSV parsers forgive.

use std::io::{self, Read};

use csv_core::ReadFieldResult;

use super::{Delimiter, MAX_ROW_BYTES};

const READ_SIZE: usize = 64 << 10;

pub enum Fault {
    Io(io::Error),
    /// The quote opens this cell of the record, counted from 0.
    UnclosedQuote {
        column: usize,
    },
    TooLong,
}

enum Split {
    Whole { bytes: usize, inner_line_ends: usize },
    Partial { in_quotes: bool },
}

pub struct Records<R> {
    input: R,
    input_ended: bool,
    buffer: Vec<u8>,
    consumed: usize,
    delimiter: u8,
    parser: csv_core::Reader,
    /// Whether the last line ended with a return, whose line feed may still follow.
    after_return: bool,
    next_line: usize,
    /// The line on which the current record starts.
    pub line: usize,
    /// The current record's cells, one separator byte apart.
    text: Vec<u8>,
    ends: Vec<u32>,
}

impl<R: Read> Records<R> {
    pub fn new(input: R, delimiter: Delimiter) -> Self {
        Self {
            input,
            input_ended: false,
            buffer: Vec::new(),
            consumed: 0,
            delimiter: delimiter.byte(),
            parser: csv_core::ReaderBuilder::new().delimiter(delimiter.byte()).build(),
            after_return: false,
            next_line: 1,
            line: 0,
            text: Vec::new(),
            ends: Vec::new(),
        }
    }

    pub fn text(&self) -> &[u8] {
        &self.text[..self.ends.last().map_or(0, |&end| end as usize)]
    }

    /// Where each cell ends in `text`.
    pub fn ends(&self) -> &[u32] {
        &self.ends
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.ends.iter().map(|&end| end as usize + 1));
        starts.zip(&self.ends).map(|(start, &end)| &self.text[start..end as usize])
    }

    /// Moves to the next record; an empty line is one with no cells. False at the end.
    pub fn advance(&mut self) -> Result<bool, Fault> {
        self.line = self.next_line;
        loop {
            match self.buffer.get(self.consumed) {
                None if self.input_ended => return Ok(false),
                None => self.read_more()?,
                Some(b'\n') if self.after_return => {
                    self.consumed += 1;
                    self.after_return = false;
                }
                Some(_) => match self.split()? {
                    Split::Whole { bytes, .. } if bytes > MAX_ROW_BYTES + 1 => return Err(Fault::TooLong),
                    Split::Whole { bytes, inner_line_ends } => {
                        self.consumed += bytes;
                        self.after_return = self.buffer[self.consumed - 1] == b'\r';
                        self.next_line += 1 + inner_line_ends;
                        return Ok(true);
                    }
                    Split::Partial { in_quotes } => {
                        if self.input_ended || self.buffer.len() - self.consumed > MAX_ROW_BYTES {
                            let column = self.ends.len();
                            return Err(if in_quotes { Fault::UnclosedQuote { column } } else { Fault::TooLong });
                        }
                        self.read_more()?;
                    }
                },
            }
        }
    }

    fn read_more(&mut self) -> Result<(), Fault> {
        self.buffer.drain(..self.consumed);
        self.consumed = 0;
        // A partial record is split again from its start, so a long one asks for more at once.
        let wanted = READ_SIZE.max(self.buffer.len());
        let mut input = self.input.by_ref().take(wanted as u64);
        if input.read_to_end(&mut self.buffer).map_err(Fault::Io)? < wanted {
            self.input_ended = true;
            // Every record now has a line end, so one that is left open lacks a quote.
            self.buffer.push(b'\n');
        }
        self.text.resize(self.buffer.len() + 1, 0);
        Ok(())
    }

    fn split(&mut self) -> Result<Split, Fault> {
        let input = &self.buffer[self.consumed..];
        self.ends.clear();
        if matches!(input.first(), Some(b'\r' | b'\n')) {
            return Ok(Split::Whole { bytes: 1, inner_line_ends: 0 });
        }
        // A line with no quote is its cells as they stand, and most lines are.
        if let Some(end) = memchr::memchr3(b'"', b'\r', b'\n', input).filter(|&at| input[at] != b'"') {
            self.text[..end].copy_from_slice(&input[..end]);
            self.ends.resize(end + 1, 0);
            let mut cells = 0;
            for (at, &byte) in (0..).zip(&input[..end]) {
                self.ends[cells] = at;
                cells += usize::from(byte == self.delimiter);
            }
            self.ends[cells] = end as u32;
            self.ends.truncate(cells + 1);
            return Ok(Split::Whole { bytes: end + 1, inner_line_ends: 0 });
        }
        self.parser.reset();
        let (mut read, mut written, mut inner_line_ends) = (0, 0, 0);
        while read < input.len() {
            // People type `a, "b, c"`, where the parser would take the quote for text.
            let spaces = input[read..].iter().take_while(|&&byte| byte == b' ').count();
            let in_quotes = input.get(read + spaces) == Some(&b'"');
            read += if in_quotes { spaces } else { 0 };
            let (result, taken, put) = self.parser.read_field(&input[read..], &mut self.text[written..]);
            let ReadFieldResult::Field { record_end } = result else {
                return Ok(Split::Partial { in_quotes });
            };
            if in_quotes {
                let cell = &self.text[written..written + put];
                let line_ends = count_line_ends(cell);
                if line_ends > 0 && !is_well_quoted(&input[read..read + taken - 1], cell) {
                    return Err(Fault::UnclosedQuote { column: self.ends.len() });
                }
                inner_line_ends += line_ends;
            }
            read += taken;
            written += put;
            self.ends.push(written as u32);
            if record_end {
                return Ok(Split::Whole { bytes: read, inner_line_ends });
            }
            self.text[written] = b' ';
            written += 1;
        }
        Ok(Split::Partial { in_quotes: false })
    }
}

fn count_line_ends(text: &[u8]) -> usize {
    let ends_a_line = |&at: &usize| text[at] == b'\n' || text.get(at + 1) != Some(&b'\n');
    memchr::memchr2_iter(b'\r', b'\n', text).filter(ends_a_line).count()
}

/// False when a stray quote was "closed" by another row's, swallowing the rows between.
fn is_well_quoted(raw: &[u8], cell: &[u8]) -> bool {
    let quotes = |text| memchr::memchr_iter(b'"', text).count();
    raw.trim_ascii_end().ends_with(b"\"") && quotes(raw) == 2 + 2 * quotes(cell)
}
