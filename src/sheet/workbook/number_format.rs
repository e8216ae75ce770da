//! Writes a workbook's numbers and dates as the text that their cells show.

use calamine::{ExcelDateTime, ExcelDateTimeType};
use ssfmt::Section;
use ssfmt::ast::{DatePart, DigitPlaceholder, FormatPart};

use crate::number::Currency;
use crate::sheet::row::Stored;

/// What one section of a format does to a cell's meaning. Signs and words around a number do nothing.
#[derive(Clone, Debug, PartialEq)]
enum Look {
    Plain,
    Percent,
    Money(Currency),
    /// With leading zeros, as IDs are, and perhaps letters before them.
    Padded {
        prefix: String,
        width: usize,
    },
    /// Divided by 1,000 this many times.
    Scaled(i32),
    Time,
    YearlessDate,
    /// Words in place of the number, such as `>100%`.
    Words,
    /// One of the built-in dates and times that calamine takes for numbers.
    ThaiMoment {
        is_time: bool,
    },
}

#[derive(Clone, Debug, Default)]
pub struct NumberFormat(Vec<(Option<ssfmt::ast::Condition>, Look)>);

impl NumberFormat {
    pub fn from_code(code: &str) -> Self {
        // The parser takes "General" after a bracket to mean that the code starts with one, and can panic.
        let after_bracket = code.split_once(']').map_or("", |(_, rest)| rest.trim());
        if after_bracket.eq_ignore_ascii_case("general") && !code.starts_with('[') {
            return Self::default();
        }
        let Ok(format) = ssfmt::NumberFormat::parse(code) else { return Self::default() };
        let sections = format.sections().iter().take(3).enumerate();
        let for_numbers = sections.filter(|(at, section)| *at == 0 || !section.has_text_placeholder());
        let mut looks: Vec<_> = for_numbers.map(|(_, section)| (section.condition, look(section))).collect();
        let others = if looks.iter().any(|(_, look)| *look == Look::Percent) { Look::Percent } else { Look::Plain };
        looks.iter_mut().filter(|(_, look)| *look == Look::Words).for_each(|(_, look)| *look = others.clone());
        // A bracket that starts with `$` names a locale, with or without a sign after it.
        if let Some(currency) = Currency::in_text(&code.split(';').next().unwrap_or(code).replace("[$", "[")) {
            looks
                .iter_mut()
                .filter(|(_, look)| *look == Look::Plain)
                .for_each(|(_, look)| *look = Look::Money(currency));
        }
        // A scale that depends on the number's size would put thousands and millions in one column.
        let has_conditions = looks.iter().any(|(condition, _)| condition.is_some());
        if has_conditions && looks.iter().any(|(_, look)| *look != looks[0].1) {
            looks.iter_mut().filter(|(_, look)| matches!(look, Look::Scaled(_))).for_each(|s| s.1 = Look::Plain);
        }
        Self(looks)
    }

    /// The numbers from 27 are those of East Asian and Thai versions (ECMA-376, 18.8.30).
    pub fn built_in(id: u32) -> Self {
        let only = |look| Self(vec![(None, look)]);
        match id {
            32 | 33 => only(Look::Time),
            67 | 68 => only(Look::Percent),
            71..=81 => only(Look::ThaiMoment { is_time: matches!(id, 75 | 76 | 78..=80) }),
            _ => ssfmt::format_code_from_id(id).map(Self::from_code).unwrap_or_default(),
        }
    }

    pub fn has_percent(&self) -> bool {
        self.0.iter().any(|(_, look)| *look == Look::Percent)
    }

    /// Without conditions of their own, sections are for positive numbers, negative ones and zero.
    fn look(&self, number: f64) -> &Look {
        let applies = |at: usize| match (self.0[at].0, at, self.0.len()) {
            (Some(condition), ..) => condition.evaluate(number),
            (None, 0, 2) => number >= 0.0,
            (None, 0, 3) => number > 0.0,
            (None, 1, 3) => number < 0.0,
            (None, ..) => true,
        };
        (0..self.0.len()).find(|&at| applies(at)).map_or(&Look::Plain, |at| &self.0[at].1)
    }

    pub fn number(&self, number: f64) -> (String, Stored) {
        // Spreadsheets show 15 digits: a cell that reads 58 may hold 57.99999999999999.
        let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
        let is_whole = number.fract() == 0.0;
        let stored =
            if let Look::Money(currency) = self.look(number) { Stored::Money(*currency) } else { Stored::Number };
        match self.look(number) {
            Look::Percent => (format!("{}%", rounded(number * 100.0)), Stored::Number),
            Look::ThaiMoment { .. } => self.moment(&ExcelDateTime::new(number, ExcelDateTimeType::DateTime, false)),
            Look::Scaled(times) => (rounded(number / 1000_f64.powi(*times)).to_string(), Stored::ScaledNumber),
            Look::Padded { prefix, width } if is_whole => {
                (format!("{prefix}{number:0width$}"), if prefix.is_empty() { Stored::Number } else { Stored::Text })
            }
            // Spelling a float takes several times as long.
            _ if is_whole && (1.0..1e15).contains(&number.abs()) => ((number as i64).to_string(), stored),
            _ if is_whole => (number.to_string(), stored),
            _ => (rounded(number).to_string(), stored),
        }
    }

    pub fn moment(&self, moment: &ExcelDateTime) -> (String, Stored) {
        let days = moment.as_f64();
        // A time's format on a far larger number hides the day of a timestamp.
        let is_time = matches!(self.look(days), Look::Time | Look::ThaiMoment { is_time: true }) && days < 366.0;
        // The serial number of the last day of 9999.
        if is_time || moment.is_duration() || !(1.0..2_958_466.0).contains(&days) {
            return (duration_text(days * 86_400.0), Stored::Duration);
        }
        let (year, month, day, hour, minute, second, _) = moment.to_ymd_hms_milli();
        self.date(&format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}"))
    }

    pub fn date(&self, iso: &str) -> (String, Stored) {
        if let Some(seconds) = iso_time(iso) {
            return (duration_text(seconds), Stored::Duration);
        }
        let to_the_second = iso.split('.').next().unwrap_or(iso);
        let stored = if *self.look(1.0) == Look::YearlessDate { Stored::YearlessDate } else { Stored::Date };
        (to_the_second.trim_end_matches("T00:00:00").replace('T', " "), stored)
    }
}

/// The seconds of a time that has no day, or only the one that a spreadsheet counts from.
fn iso_time(iso: &str) -> Option<f64> {
    let days_zero = ["1899-12-30T", "1899-12-31T", "1900-01-00T", "T"];
    let time = days_zero.iter().find_map(|day| iso.strip_prefix(day)).unwrap_or(iso).trim_end_matches('Z');
    let parts: Vec<f64> = time.split(':').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    (parts.len() > 1).then(|| parts.iter().zip([3600.0, 60.0, 1.0]).map(|(count, seconds)| count * seconds).sum())
}

/// The seconds of an ISO duration, such as PT00H41M10S.
pub fn iso_duration(iso: &str) -> Option<f64> {
    let (sign, rest) = iso.strip_prefix('-').map_or((1.0, iso), |rest| (-1.0, rest));
    let (mut rest, mut total) = (rest.strip_prefix('P')?, 0.0);
    for (unit, seconds) in [('D', 86_400.0), ('H', 3600.0), ('M', 60.0), ('S', 1.0)] {
        if let Some((count, after)) = rest.trim_start_matches('T').split_once(unit) {
            (rest, total) = (after, total + seconds * count.parse::<f64>().ok()?);
        }
    }
    rest.is_empty().then_some(sign * total)
}

/// As `h:mm:ss`, with the thousandths that can decide a race.
pub fn duration_text(seconds: f64) -> String {
    let thousandths = (seconds.abs() * 1000.0).round() as u64;
    let (sign, whole) = (if seconds < 0.0 && thousandths > 0 { "-" } else { "" }, thousandths / 1000);
    let fraction = format!(".{:03}", thousandths % 1000);
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("{sign}{}:{:02}:{:02}{fraction}", whole / 3600, whole / 60 % 60, whole % 60)
}

fn look(section: &Section) -> Look {
    let parts = &section.parts[..];
    let is_digit = |part: &FormatPart| matches!(part, FormatPart::Digit(_));
    if section.has_date_parts() {
        return date_look(parts);
    } else if section.has_percent() {
        return Look::Percent;
    }
    let (Some(first), Some(last)) = (parts.iter().position(is_digit), parts.iter().rposition(is_digit)) else {
        return if literals(parts).trim().is_empty() { Look::Plain } else { Look::Words };
    };
    let (before, digits, after) = (literals(&parts[..first]), &parts[first..=last], &parts[last + 1..]);
    let has_letters = |text: &str| text.chars().any(char::is_alphabetic);
    let commas = after.iter().take_while(|part| **part == FormatPart::ThousandsSeparator).count();
    let only_zeros = digits.iter().all(|part| *part == FormatPart::Digit(DigitPlaceholder::Zero));
    // 68.0M says its own unit, so it shows the number that is stored.
    if (1..=4).contains(&commas) && !has_letters(&literals(after)) {
        Look::Scaled(commas as i32)
    } else if only_zeros && (2..=30).contains(&digits.len()) && !parts.contains(&FormatPart::DecimalPoint) {
        Look::Padded { prefix: if has_letters(&before) { before } else { String::new() }, width: digits.len() }
    } else {
        Look::Plain
    }
}

fn date_look(parts: &[FormatPart]) -> Look {
    use DatePart::*;
    let has = |wanted: &[DatePart]| wanted.iter().any(|&part| parts.contains(&FormatPart::DatePart(part)));
    let has_time = has(&[Hour, Hour2, Minute, Minute2, Second, Second2]);
    match (has(&[Day, Day2]), has(&[Year2, Year3, Year4, BuddhistYear2, BuddhistYear4]), has_time) {
        (false, false, true) => Look::Time,
        // With no month, `dd:hh:mm` counts days.
        (true, false, true) if !has(&[Month, Month2, MonthAbbr, MonthFull, DayAbbr, DayFull]) => Look::Time,
        (true, false, false) if !has(&[DayAbbr, DayFull]) => Look::YearlessDate,
        _ => Look::Plain,
    }
}

fn literals(parts: &[FormatPart]) -> String {
    let texts = parts.iter().filter_map(|part| match part {
        FormatPart::Literal(text) | FormatPart::EscapedLiteral(text) => Some(text.as_str()),
        _ => None,
    });
    texts.collect()
}
