//! `explain --each`.

use itertools::Itertools;

use crate::support::Folder;

const SHEET: &str = "ID,Name,Boss,A,B\n1,Annika,Cyrille,9,5\n2,Bartek,Annika,6,9\n3,bartek,Annika,1,2\n4,../Cyrille,,7,7\n5,CON,Annika,3,3\n";
const EACH: &str = "report explain --from t.csv --each out";

fn files(folder: &Folder) -> Vec<String> {
    std::fs::read_dir(folder.path("out"))
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .sorted()
        .collect()
}

#[test]
fn each_gets_a_file_of_their_name_that_names_no_one_else_in_any_format() {
    for (format, extension) in
        [("html", "html"), ("table", "txt"), ("markdown", "md"), ("csv", "csv"), ("json", "json"), ("svg", "svg")]
    {
        let folder = Folder::with(SHEET);
        let command = format!("{EACH} --format {format} --where Name!=CON");
        folder.ok(&command);
        folder.ok(&command).said(&["Wrote 4 statements"]);
        assert_eq!(
            files(&folder),
            ["Annika", "Bartek (2)", "Cyrille", "bartek (3)"].map(|name| format!("{name}.{extension}"))
        );
        let text = folder.text(&format!("out/Annika.{extension}"));
        assert!(
            text.contains("Annika") && ["artek", "Cyrille", "CON"].iter().all(|other| !text.contains(other)),
            "{text}"
        );
    }
}

#[test]
fn a_statement_has_the_score_the_band_what_was_left_out_and_what_would_have_lifted_them() {
    let folder = Folder::with("Name,H1,H2,H3,Exam\nAnn,9,2,EX,6\nBob,8,8,8,8\n");
    folder.write(
        "r.toml",
        "excused = 'EX'\n[score.Work]\ncolumns = 'H*'\ndrop = 1\n[score.Exam]\n[bands]\nGood = 8\nFair = 0",
    );
    folder.ok(&format!("{EACH} --rule r.toml --format table"));
    let text = folder.text("out/Ann.txt");
    assert!(["2 of 2", "7.5 (Fair)", "dropped", "excused"].iter().all(|words| text.contains(words)), "{text}");
    assert!(text.lines().any(|line| line.starts_with("Exam") && line.ends_with(" 7")), "{text}");
}

#[test]
fn no_file_of_anothers_is_overwritten_and_then_nothing_is_written() {
    let folder = Folder::with(SHEET);
    std::fs::create_dir(folder.path("out")).unwrap();
    folder.write("out/Cyrille.html", "mine").refuses(EACH, &["Cyrille.html", "Nothing was written"]);
    assert_eq!((files(&folder), folder.text("out/Cyrille.html")), (vec!["Cyrille.html".into()], "mine".into()));
    folder.ok(&format!("{EACH} --format xlsx"));
    folder.ok(&format!("{EACH} --format xlsx"));
    assert!(files(&folder).contains(&"_CON.xlsx".into()) && files(&folder).len() == 6);
    folder.refuses("report explain --from t.csv --each t.csv", &["overwrite"]);
}

#[test]
fn a_column_that_names_others_is_refused_and_names_can_be_withheld() {
    let folder = Folder::with(SHEET);
    folder.run(&format!("{EACH} --show Boss")).failed(2, &["--each cannot print"]);
    folder.run(&format!("{EACH} -o a.html")).failed(2, &["-o"]);
    folder.ok(&format!("{EACH} --anonymise"));
    assert_eq!(files(&folder)[0], "Person 1.html");
    assert!(!folder.text("out/Person 1.html").contains("Bartek"));
}
