//! Small workbooks, written as text.

use rust_xlsxwriter::{Formula, Workbook};

use crate::support::Folder;

/// Each tab is its name and its rows, with `|` between cells. `=B2+C2→7` is a formula and its saved value,
/// and `{r}` in a formula is its row's number.
pub fn book(tabs: &[(&str, &str)]) -> Vec<u8> {
    let mut book = Workbook::new();
    for (name, rows) in tabs {
        let sheet = book.add_worksheet().set_name(*name).unwrap();
        for (line, row) in rows.lines().zip(0..) {
            for (cell, column) in line.split('|').map(str::trim).zip(0..).filter(|(cell, _)| !cell.is_empty()) {
                match (cell.split_once('→'), cell.parse::<f64>()) {
                    (Some((formula, value)), _) => {
                        let formula = Formula::new(formula.replace("{r}", &(row + 1).to_string()));
                        sheet.write(row, column, formula.set_result(value))
                    }
                    (None, Ok(number)) => sheet.write(row, column, number),
                    (None, Err(_)) => sheet.write(row, column, cell),
                }
                .unwrap();
            }
        }
    }
    book.save_to_buffer().unwrap()
}

/// A folder with the workbook `t.xlsx`.
pub fn with_book(tabs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.write("t.xlsx", book(tabs));
    folder
}
