//! Warns of columns whose number formats may have changed what was typed.

use std::collections::BTreeSet;

use crate::sheet::origin::{Doubt, Origin};
use crate::sheet::row::{Row, Stored};
use crate::text::{column_letters, listed, quoted};

pub fn format_doubts(rows: &[Row], origin: &Origin) -> Vec<Doubt> {
    let has_values =
        |row: &Row| (0..row.width()).any(|column| !matches!(row.stored(column), Stored::Text | Stored::Duration));
    let Some(first) = rows.iter().position(has_values) else { return Vec::new() };
    // Dates or years may head the columns.
    let is_header = |row: &Row| row.filled().count() > 1;
    let dates = |row: &Row| (0..row.width()).filter(|&column| is_date(row.stored(column))).count();
    let are_headers = |row: &Row| dates(row) > 1 && dates(row) * 2 >= row.filled().count();
    let top = match rows.iter().position(is_header) {
        Some(header) if header >= first => header + 1,
        _ => first + usize::from(are_headers(&rows[first])),
    };
    let (above, body) = rows.split_at(top);
    let (mut turned, mut scaled) = (Vec::new(), Vec::new());
    let is_doubtful = |stored| is_date(stored) || stored == Stored::ScaledNumber;
    let doubtful = body.iter().flat_map(|row| (0..row.width()).filter(|&column| is_doubtful(row.stored(column))));
    for column in doubtful.collect::<BTreeSet<usize>>() {
        let find = |wanted| body.iter().find(|row| row.stored(column) == wanted);
        let name = || {
            let header = above.iter().rev().map(|row| row.cell(column)).find(|text| !text.is_empty());
            format!("{} {}", origin.header_word(), header.map_or_else(|| column_letters(column), quoted))
        };
        let among_numbers = || find(Stored::Date).filter(|_| find(Stored::Number).is_some());
        if let Some(row) = find(Stored::YearlessDate).or_else(among_numbers) {
            turned.push((column, format!("{} ({} in {} {})", name(), row.cell(column), origin.line_word(), row.line)));
        }
        scaled.extend(find(Stored::ScaledNumber).map(|_| (column, name())));
    }
    let turned = about(turned, |columns| {
        format!(
            "A spreadsheet may have turned scores such as 8/10 into dates in {columns}. \
             If so, format those cells as text and type them again."
        )
    });
    let scaled = about(scaled, |columns| {
        format!("Read {columns} as shown, in thousands or millions; the cells hold larger numbers.")
    });
    turned.into_iter().chain(scaled).collect()
}

fn about(named: Vec<(usize, String)>, words: impl Fn(String) -> String) -> Option<Doubt> {
    let (columns, names): (Vec<usize>, Vec<String>) = named.into_iter().unzip();
    (!columns.is_empty()).then(|| Doubt { text: words(listed(names, 5)), columns: Some(columns) })
}

fn is_date(stored: Stored) -> bool {
    matches!(stored, Stored::Date | Stored::YearlessDate)
}
