use crate::support::Folder;

const TABLE: &str = "country,gold,total\nGermany,3,5\nBahrain,3,4\nKenya,1,9\n";

#[test]
fn ratios_are_compared_exactly() {
    // The last two differ in the 17th digit, and are the same 64-bit float.
    let table =
        "country,gold,total,population\nA,2,2,6\nB,1,1,3\nC,999,999,99899999999002\nD,1000,1000,99999999999001\n";
    let outcome = Folder::with(table).report("medal-table --by gold-per-capita --from t.csv");
    assert_eq!(outcome.rows("rank,country"), ["1|A", "1|B", "3|D", "4|C"]);
    assert_eq!(outcome.rows("population,per_million")[0], "6|333333.333333");
}

#[test]
fn without_silver_and_bronze_the_table_goes_by_gold() {
    let folder = Folder::with(TABLE);
    assert_eq!(
        folder.report("medal-table --top 1 --from t.csv").out,
        "rank,country,gold,silver,bronze,total\n1,Germany,3,,,5\n1,Bahrain,3,,,4\n"
    );
    for report in ["medal-table --by official", "medal-table --weights 3,2,1", "best-weights"] {
        folder.refuses(&format!("report {report} --from t.csv"), &["silver and bronze"]);
    }
}

#[test]
fn without_a_population_two_methods_are_tried_and_a_note_says_how_to_add_one() {
    let folder = Folder::with(TABLE);
    let outcome = folder.report("best-rank --from t.csv");
    assert!(outcome.said(&["--population-from"]).out.starts_with("country,rank,method,gold_rank,total_rank\n"));
    folder.refuses("report best-rank --methods 1,3 --from t.csv", &["gold-per-capita", "import population"]);
}

#[test]
fn countries_are_asked_for_by_any_name_or_code_and_all_still_compete() {
    let folder = Folder::with(TABLE);
    let outcome = folder.report("best-rank ken Allemagne BRN DEU --methods total --from t.csv");
    assert_eq!(outcome.rows("country,rank"), ["Kenya|1", "Germany|2", "Bahrain|3", "Germany|2"]);
    folder.refuses("report best-rank Kenia2 --from t.csv", &["Did you mean \"Kenya\""]);
    folder
        .write("t.csv", format!("{TABLE}Brunei,0,1\n"))
        .refuses("report best-rank BRN --from t.csv", &["Bahrain and Brunei"]);
}

#[test]
fn a_population_of_zero_is_unranked_and_named() {
    let folder = Folder::with("country,gold,total,population\nPeru,3,3,10\nNeutrals,1,2,0\n");
    assert_eq!(folder.report("best-rank --from t.csv").said(&["Neutrals"]).rows("gold_per_capita_rank"), ["1", ""]);
    assert_eq!(
        folder.report("best-rank --zero-population first --from t.csv").rows("gold_per_capita_rank"),
        ["2", "1"]
    );
}

#[test]
fn many_games_need_a_choice_and_are_added_up_by_identity() {
    let folder = Folder::new();
    folder.store(
        "medals",
        "t",
        "NOC,Gold,Total,Year\nCeylon,1,1,1948\nWest Germany,2,2,1972\nSri Lanka,2,3,2000\nGermany,2,2,2000\n",
    );
    folder.refuses("report medal-table", &["--where \"Year=2000\"", "--all-time"]);
    assert_eq!(folder.report("medal-table --where year=2000").rows("rank,country"), ["1|Sri Lanka", "1|Germany"]);
    let all_time = folder.report("medal-table --all-time");
    assert_eq!(
        all_time.said(&["Sri Lanka under Ceylon"]).rows("country,gold"),
        ["Ceylon|3", "West Germany|2", "Germany|2"]
    );
    assert_eq!(folder.report("medal-table --all-time --alias 'West Germany=Germany'").rows("gold"), ["4", "3"]);
}

#[test]
fn best_weights_finds_a_scheme_that_no_grid_would() {
    // Middle is unbeaten only where silver is worth exactly 500/997 of gold.
    let folder = Folder::with("country,gold,silver,bronze\nHigh,1000,0,0\nMiddle,500,997,0\nLow,0,1994,0\n");
    let found = folder.report("best-weights Middle --from t.csv");
    assert_eq!(found.rows("rank,gold_weight,silver_weight,bronze_weight,official_rank"), ["1|997|500|0|2"]);
    assert_eq!(folder.report("medal-table --by points --weights 997,500,0 --from t.csv").rows("rank"), ["1", "1", "1"]);
}

#[test]
fn best_weights_refuses_past_its_limits() {
    let many: String = (0..501).map(|at| format!("Land {at},1,1,1\n")).collect();
    let folder = Folder::with(format!("country,gold,silver,bronze\n{many}"));
    folder.refuses("report best-weights --from t.csv", &["500"]);
    assert_eq!(folder.report("best-weights 'Land 7' --from t.csv").rows("rank"), ["1"]);
    folder
        .write("t.csv", "country,gold,silver,bronze\nPeru,1000001,0,0\n")
        .refuses("report best-weights --from t.csv", &["1,000,000"]);
}

#[test]
fn options_that_cannot_be_meant_are_wrong_usage() {
    let folder = Folder::new();
    folder.ok("import medals sample_data/games.csv");
    for (line, word) in [
        ("medal-table --weights 1,2", "three numbers"),
        ("medal-table --weights 0,0,0", "not all 0"),
        ("medal-table --by gold --weights 3,2,1", "points"),
        ("medal-table --top 0", "--top"),
        ("best-rank --methods gold,1", "twice"),
        ("medal-table --delimiter ';'", "--from"),
        ("medal-table --year 2000 --from sample_data/games.csv", "--where"),
    ] {
        folder.run(&format!("report {line}")).failed(2, &[word]);
    }
}

#[test]
fn an_alias_moves_only_the_rows_that_it_names_stored_or_not() {
    let folder = Folder::new();
    folder.store(
        "medals",
        "m",
        "Year,Country,Gold,Total\n1996,Congo,1,1\n2000,\"Congo, Rep.\",10,10\n2000,DR Congo,2,2\n",
    );
    for source in ["--from m.csv", "--data m"] {
        assert_eq!(
            folder.checked(&format!("medal-table --all-time --alias 'Congo=DR Congo' {source}")).rows("gold"),
            ["10", "3"]
        );
    }
}
