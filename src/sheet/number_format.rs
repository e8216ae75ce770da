//! Writes a workbook's numbers and dates as the text that their cells show.

use calamine::ExcelDateTime;

/// The number formats that change what a cell means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NumberFormat {
    Plain,
    Percent,
    /// With leading zeros, as IDs are.
    Padded(usize),
}

impl NumberFormat {
    pub fn from_code(format_code: &str) -> Self {
        // A sign in quotes or after a backslash is printed, but does not multiply by 100.
        let multiplies = |unquoted: &str| unquoted.replace("\\%", "").replace("_%", "").contains('%');
        if format_code.split('"').step_by(2).any(multiplies) {
            Self::Percent
        } else if (2..=30).contains(&format_code.len()) && format_code.bytes().all(|byte| byte == b'0') {
            Self::Padded(format_code.len())
        } else {
            Self::Plain
        }
    }

    pub fn text(self, number: f64) -> String {
        // Spreadsheets show 15 digits: a cell that reads 58 may hold 57.99999999999999.
        let rounded = |number: f64| format!("{number:.14e}").parse().unwrap_or(number);
        match self {
            Self::Percent => format!("{}%", rounded(number * 100.0)),
            Self::Padded(width) if number.fract() == 0.0 => format!("{number:0width$}"),
            _ if number.fract() == 0.0 => number.to_string(),
            _ => rounded(number).to_string(),
        }
    }
}

pub fn date_or_time_text(moment: &ExcelDateTime) -> String {
    // The serial number of the last day of 9999.
    if moment.is_duration() || !(1.0..2_958_466.0).contains(&moment.as_f64()) {
        let seconds = (moment.as_f64() * 86_400.0).round() as i64;
        return format!("{}:{:02}:{:02}", seconds / 3600, (seconds / 60 % 60).abs(), (seconds % 60).abs());
    }
    match moment.to_ymd_hms_milli() {
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
