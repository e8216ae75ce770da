use crate::support::{Folder, Outcome};

const MEDALS: &str = "NOC,Gold,Total\nBRN,2,4\nGER,12,33\nCHI,1,2\nEOR,0,1\n";

#[track_caller]
fn joined(population: &str, flags: &str) -> Outcome {
    Folder::with(MEDALS)
        .write("p.csv", population)
        .report(&format!("medal-table --by 3 --from t.csv --population-from p.csv {flags}"))
}

#[test]
fn populations_join_by_identity_in_any_shape() {
    for content in [
        "Country,Population\nBahrain,1500000\nDeutschland,84000000\nChile,19000000\nBrunei,450000\nWorld,8000000000\n",
        "ISO3,Pop\nBHR,1500000\nDEU,84000000\nCHI,170000\nCHL,19000000\nBRN,450000\n",
        "Pays;Population (en millions)\nBahreïn;1,5\nAllemagne;84\nChili;19\n",
        "Population in thousands\n\nCountry,Value\nBahrain,1 500\nGermany,84 000\nChile,19 000\n",
        "Country,Urban Pop %,Population (2020),Density\nBahrain,89%,\"1,500,000\",5\nGermany,N.A.,\"84,000,000\",5\nChile,88%,\"19,000,000\",5\n",
        "Country,Year,Value\nBahrain,2024,1500000\nBahrain,2023,1\nGermany,2023,84000000\nChile,2020,1\nChile,2021,19000000\n",
        "\"Data Source\",\"Indicators\",\n\nCountry Name,Country Code,Indicator Name,2023,2024,\nBahrain,BHR,Population,1,1500000,\n\
         Germany,DEU,Population,84000000,,\nChannel Islands,CHI,Population,5,5,\nChile,CHL,Population,1,1.9E+07,\nEuro area,EMU,Population,9,9,\n",
    ] {
        let outcome = joined(content, "");
        assert_eq!(
            outcome.rows("rank,country,population"),
            ["1|BRN|1500000", "2|GER|84000000", "3|CHI|19000000", "|EOR|"],
            "{content}"
        );
        outcome.said(&["no population: EOR"]);
    }
}

#[test]
fn a_year_can_be_chosen_and_older_figures_are_named() {
    let years = "Country,2022,2023\nBahrain,10,20\nGermany,30,\n";
    assert_eq!(joined(years, "").said(&["of 2023, but for Germany (2022)"]).rows("population")[..2], ["30", "20"]);
    assert_eq!(joined(years, "--year 2022").rows("population")[..2], ["30", "10"]);
    Folder::with(years).refuses("import population t.csv --year 1999", &["1999"]);
}

#[test]
fn near_names_and_regions_match_nothing_until_aliased() {
    let folder = Folder::with("Country,Gold,Total\nNiger,1,1\nLes Bleus,2,2\nWorld,1,1\n");
    folder
        .store("population", "people", "Country,Population\nNigeria,220\nFrance,68\nWorld,8000\n")
        .said(&["line 4 \"World\""]);
    let outcome = folder.report("best-rank --from t.csv");
    assert_eq!(
        outcome.said(&["from \"people\"", "Niger, Les Bleus, World"]).rows("gold_per_capita_rank"),
        ["", "", ""]
    );
    let aliased = folder.report("best-rank --from t.csv --alias 'les bleus=FRA' --alias Nowhere=Peru");
    assert_eq!(aliased.said(&["did nothing for \"Nowhere\""]).rows("gold_per_capita_rank"), ["", "1", ""]);
    folder.ok("import medals t.csv --alias 'Les Bleus=France'");
    assert_eq!(folder.report("best-rank").rows("gold_per_capita_rank"), ["", "1", ""]);
}

#[test]
fn a_named_source_outranks_the_tables_own_and_several_need_a_choice() {
    let folder = Folder::with("Country,Gold,Total,Population\nPeru,1,1,5\n");
    folder.store("population", "a", "Country,Population\nPeru,6\n");
    folder.store("population", "b", "Country,Population\nPeru,7\n");
    assert_eq!(folder.report("medal-table --by 3 --from t.csv").rows("population"), ["5"]);
    assert_eq!(folder.report("medal-table --by 3 --from t.csv --population b").rows("population"), ["7"]);
    folder.write("t.csv", MEDALS).refuses("report best-rank --from t.csv", &["\"a\", \"b\"", "--population NAME"]);
}

#[test]
fn doubtful_figures_get_a_warning() {
    let folder = Folder::new();
    folder.store("population", "t", "Country,Population\nPeru,34.4\n").said(&["--population-unit"]);
    folder.store("gdp", "t", "Country,GDP\nPeru,7789\n").said(&["per head"]);
    folder.store("population", "t", "Code,Population\nBRN,450000\n").said(&["BRN", "ISO code", "--alias"]);
    assert_eq!(
        joined("Country,Population\nBahrain,1.5\n", "--population-unit millions").rows("population")[0],
        "1500000"
    );
}

#[test]
fn gdp_keeps_as_many_decimals_as_fit() {
    let folder = Folder::with(MEDALS);
    folder
        .store("gdp", "g", "Country,GDP\nGermany,4456081016705.96\nBahrain,43205000.1234567\n")
        .said(&["rounded to 5 decimals"]);
    let table = folder.report("medal-table --by total-per-gdp --from t.csv");
    assert_eq!(table.rows("gdp,per_trillion")[..2], ["43205000.12346|92581.876833", "4456081016705.96|7.40561"]);
}

#[test]
fn a_fault_is_refused_with_its_cause() {
    for (content, words) in [
        ("Country,Population\nPeru,1\nPérou,2\n", &["line 3", "line 2"][..]),
        ("Country,Population\nPeru,-1\n", &["\"-1\""]),
        ("Country,Area,Height\nPeru,1,2\n", &["--column population="]),
        ("Country,GDP\nPeru,1\n", &["--column population="]),
        ("Country,Indicator Name,2023\nPeru,GDP (current US$),1\n", &["GDP (current US$)", "not population"]),
        ("Country,Population\nPeru,1e20\n", &["18 digits"]),
    ] {
        Folder::with(content).refuses("import population t.csv", words);
    }
}
