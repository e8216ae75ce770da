//! What a document must not give away, or bring to life.

use crate::support::Folder;

#[test]
fn no_file_or_header_names_someone_who_is_anonymous() {
    let folder = Folder::new();
    folder.write("ida berg.csv", "Name,\"Berg, Ida\",Jon Dahl,Boss\nIda Berg,5,4,\"Dahl, Jon\"\nJon Dahl,3,9,\n");
    for report in ["leaderboard --scale range", "least-productive", "explain", "sensitivity", "rank-range"] {
        for format in ["html", "markdown", "csv", "json", "table"] {
            let out = folder.ok(&format!("report {report} --from 'ida berg.csv' --anonymise --format {format}")).out;
            assert!(!["berg", "dahl"].iter().any(|name| out.to_lowercase().contains(name)), "{report}: {out}");
        }
    }
    assert_ne!(folder.run("report leaderboard --from 'ida berg.csv' --anonymise --show Boss").status, Some(0));
}

#[test]
fn no_tab_names_someone_who_is_anonymous() {
    let (folder, mut book) = (Folder::new(), rust_xlsxwriter::Workbook::new());
    for (name, score) in [("Ida Berg", 5), ("Jon Dahl", 7)] {
        let sheet = book.add_worksheet().set_name(&name[..3]).unwrap();
        sheet.write_row(0, 0, ["Name", "A"]).unwrap().write(1, 0, name).unwrap().write(1, 1, score).unwrap();
    }
    folder.write("t.xlsx", book.save_to_buffer().unwrap());
    let page = folder.ok("report leaderboard --from t.xlsx --sheet all --anonymise --format html").out;
    assert!(page.contains("Person 2") && !page.contains("Ida") && !page.contains("Jon"), "{page}");
}

#[test]
fn a_page_cannot_read_where_a_file_was() {
    let folder = Folder::new();
    folder.store("scores", "t", "Name,A\nIda,1\n");
    let select = "sql 'SELECT name, upper(source) FROM _datasets'";
    assert!(folder.ok(select).out.contains("T.CSV"));
    folder.write("p.md", format!("```standings\n{select}\n```\n")).ok("render p.md -o out.md");
    assert!(!folder.text("out.md").contains("T.CSV"));
}

#[test]
fn a_link_around_a_barred_one_stays_dead() {
    let folder = Folder::with("Name,A\nIda,1\n");
    for depth in [2, 3, 9] {
        let links = format!("{}a{}", "[".repeat(depth), "](javascript:go)".repeat(depth));
        folder.write("p.md", format!("{links}\n\n```standings\nreport leaderboard --from t.csv\n```\n"));
        folder.ok("render p.md -o out.md");
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, pulldown_cmark::Parser::new(&folder.text("out.md")));
        assert!(!html.contains("href"), "{html}");
    }
}
