use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};

use crate::support::{Folder, ROOT};

/// As `tests/fixtures/percent.xls` and `percent.ods`.
pub fn percent_workbook() -> Vec<u8> {
    let (mut book, percent, padded) =
        (Workbook::new(), Format::new().set_num_format("0.0%"), Format::new().set_num_format("000"));
    book.add_worksheet().set_name("Notes").unwrap().write(0, 0, "Invented data, for tests.").unwrap();
    let sheet = book.add_worksheet().set_name("Scores").unwrap();
    sheet.write(0, 1, "Third quarter").unwrap().write_row(2, 1, ["ID", "Name", "Apollo", "Borealis", "Hours"]).unwrap();
    let rows = [
        (3, "Ann", [1.0, 0.01], 7.5),
        (5, "Bob", [0.095, 0.1], 8.0),
        (7, "Zoë", [0.095, 0.09], 0.5),
        (11, "Dee", [0.58, 0.58], 6.0),
        (12, "Eve", [0.579_999_999_999_999_9, 0.58], 6.0),
    ];
    for (row, (id, name, scores, hours)) in (3..).zip(rows) {
        sheet
            .write_with_format(row, 1, id, &padded)
            .unwrap()
            .write(row, 2, name)
            .unwrap()
            .write(row, 5, hours)
            .unwrap();
        sheet.write_row_with_format(row, 3, scores, &percent).unwrap();
    }
    book.save_to_buffer().unwrap()
}

#[test]
fn a_cell_is_the_number_shown_in_every_workbook_format() {
    let fixture = |name| std::fs::read(format!("{ROOT}/tests/fixtures/{name}")).unwrap();
    for bytes in [percent_workbook(), fixture("percent.xls"), fixture("percent.ods")] {
        let outcome = Folder::new().feed("report leaderboard --from - --format csv", bytes);
        let expected = ["1|011|58|58|6", "1|012|58|58|6", "3|003|100|1|7.5", "4|005|9.5|10|8", "5|007|9.5|9|0.5"];
        assert_eq!(
            outcome.said(&["sheet \"Scores\"", "row 1 \"Third quarter\""]).rows("rank,id,Apollo,Borealis,Hours"),
            expected
        );
    }
}

#[test]
fn merged_cells_dates_and_stored_numbers_keep_their_meaning() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet
        .write_row(0, 0, ["Site", "Name", "Joined", "A", "B"])
        .unwrap()
        .merge_range(1, 0, 2, 0, "Lyon", &Format::new())
        .unwrap();
    for (row, name) in [(1, "Ann"), (2, "Bob")] {
        let day = ExcelDateTime::from_ymd(2024, 3, row as u8).unwrap();
        sheet
            .write(row, 1, name)
            .unwrap()
            .write_with_format(row, 2, day, &Format::new().set_num_format("dd/mm/yyyy"))
            .unwrap();
        sheet
            .write(row, 3, 1.125)
            .unwrap()
            .write_with_format(row, 4, 85, &Format::new().set_num_format("0\"%\""))
            .unwrap();
    }
    let outcome = Folder::with(book.save_to_buffer().unwrap())
        .report("leaderboard --from t.csv --decimal comma --per site --where joined=2024-03-02");
    assert_eq!(outcome.rows("group,employee,A,B,total"), ["Lyon|Bob|1.125|85|86.125"]);
}

#[test]
fn a_sheet_is_chosen_by_name_or_number_and_faults_name_it() {
    let folder = Folder::with(percent_workbook());
    folder.ok("import scores t.csv --sheet 2");
    folder.refuses("import scores t.csv --as other --sheet notes", &["sheet \"Notes\""]);
    folder.refuses("import scores t.csv --as other --sheet Score", &["Did you mean \"Scores\""]);
    folder.write("t.csv", &percent_workbook()[..900]).refuses("import scores t.csv", &["damaged"]);
}
