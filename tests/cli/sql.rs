use crate::support::Folder;

fn with_views() -> Folder {
    let folder = Folder::new();
    folder.store("scores", "my team", "ID,Name,Year,A b\n007,Ann,2024,1.5\n008,Bob,999,\n");
    folder.store("medals", "games", "NOC,Gold Medal,Silver,Bronze,Year,Population (millions)\nPeru,1,2,3,1960,10.5\n");
    folder
}

#[test]
fn views_carry_the_files_own_headers_and_types() {
    let folder = with_views();
    let team = folder.ok("sql 'SELECT * FROM \"my team\" ORDER BY Year' --format json").out;
    let expected = serde_json::json!([{"ID": "008", "Name": "Bob", "Year": 999, "A b": null}, {"ID": "007", "Name": "Ann", "Year": 2024, "A b": 1.5}]);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&team).unwrap(), expected);
    let games = folder.ok("sql \"SELECT * FROM games WHERE Year = 1960 AND Year = '1960'\" --format csv").out;
    assert_eq!(games, "NOC,Gold Medal,Silver,Bronze,Year,Population (millions),total\nPeru,1,2,3,1960,10500000,6\n");
}

#[test]
fn any_kind_of_select_runs() {
    let folder = with_views();
    for (sql, expected) in [
        (
            "-- a comment\nWITH RECURSIVE n(x) AS (VALUES (1) UNION ALL SELECT x + 1 FROM n WHERE x < 3) SELECT SUM(x) AS v FROM n;",
            "6",
        ),
        ("SELECT COUNT(*) AS v FROM json_each('[1, 2]')", "2"),
        ("SELECT name AS v FROM pragma_table_info('games') LIMIT 1", "NOC"),
        ("SELECT x'00ff' AS v", "00FF"),
        ("SELECT 9223372036854775807 AS v", "9223372036854775807"),
    ] {
        assert_eq!(folder.ok(&format!("sql {} --format csv", shlex::try_quote(sql).unwrap())).rows("v"), [expected]);
    }
}

#[test]
fn nothing_is_changed_and_no_file_is_written() {
    let folder = with_views();
    let before = (folder.read("standings.db"), folder.files());
    for sql in [
        "DELETE FROM _countries",
        "INSERT INTO games (NOC) VALUES (1)",
        "WITH x AS (SELECT 1) DELETE FROM _datasets RETURNING id",
        "DROP VIEW games",
        "CREATE TEMP TABLE x AS SELECT 1",
        "ATTACH 'x.db' AS x",
        "VACUUM INTO 'x.db'",
        "PRAGMA user_version = 7",
        "PRAGMA journal_mode = WAL",
        "SELECT 1; SELECT 2",
        "COMMIT",
    ] {
        folder.refuses(&format!("sql \"{sql}\""), &["only one SELECT"]);
    }
    folder.refuses("sql \"SELECT load_extension('x')\"", &["only one SELECT"]);
    assert!((folder.read("standings.db"), folder.files()) == before);
}

#[test]
fn a_mistake_lists_the_views() {
    with_views().refuses("sql 'SELECT * FROM team'", &["no such table: team", "\"games\", \"my team\""]);
}
