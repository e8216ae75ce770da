use crate::support::Folder;

#[track_caller]
fn read(content: &str, flags: &str) -> Vec<String> {
    Folder::with(content).report(&format!("medal-table --from t.csv {flags}")).rows("country,gold,silver,bronze,total")
}

#[test]
fn tables_read_the_same_in_four_languages_and_as_published() {
    for content in [
        "Country,Gold,Silver,Bronze\nPeru,3,2,1\nFiji,0,0,1\n",
        "Rang;Pays;Médailles d'or;Argent;Bronze;Total\n1;Peru;3;2;1;6\n-;Fiji;-;-;1;1\n",
        "Oro,Plata,Bronce,Total,País\n3,2,1,6,Peru\n,,1,1,Fiji\n",
        "Land\tGold\tSilber\tBronze\tGesamt\nPeru\t3\t2\t1\t6\nFiji\t0\t0\t1\t1\nSumme\t3\t2\t2\t7\n",
        "Medal table\nRank,NOC,🥇,🥈,🥉,Total\n1,Peru\u{a0}(PER)*,3,2,1,6\n=2,Fiji[a][b],–,–,1,1\nTotals (2 entries),,3,2,2,7\n",
        "org,Country,label,G,S,B\nPER,PER 🇵🇪,Peru,3.0,2.0,1.0\nFIJ,FIJ 🇫🇯,Fiji,0,0,1\n",
        "Country,Medal,Count\nPeru,Gold,3\nPeru,Silver,2\nPeru,Bronze,1\nFiji,Bronze,1\n",
    ] {
        assert_eq!(read(content, ""), ["Peru|3|2|1|6", "Fiji|0|0|1|1"], "{content}");
    }
}

#[test]
fn a_count_with_grouped_thousands_has_one_reading() {
    assert_eq!(read("Country,Gold,Total\nPeru,\"1,061\",\"2,629\"\n", ""), ["Peru|1061|||2629"]);
}

#[test]
fn a_teams_medal_counts_once() {
    let list = "Name,Sex,Country,Sport,Event,Medal\nA,M,Fiji,Rugby,Men's,Gold\nB,M,Fiji,Rugby,Men's,Gold\n\
        C,M,Fiji,Tennis,Mixed doubles,Silver\nD,F,Fiji,Tennis,Mixed doubles,Silver\n\
        E,F,Fiji,Tennis,Women's singles,Bronze\nF,F,Fiji,Tennis,Women's singles,Bronze\nG,F,Fiji,Judo,Women's,NA\n";
    assert_eq!(read(list, ""), ["Fiji|1|1|2|4"]);
}

#[test]
fn events_of_one_name_are_told_apart_by_gender_and_games() {
    let list = "Year,Athlete,Gender,NOC,Event,Medal\n2000,A,Men,KEN,800m,Gold\n2000,B,Women,KEN,800m,Gold\n2004,A,Men,KEN,800m,Gold\n";
    assert_eq!(read(list, "--where year=2000"), ["KEN|2|0|0|2"]);
    assert_eq!(read(list, "--all-time"), ["KEN|3|0|0|3"]);
}

#[test]
fn a_list_with_no_events_warns_that_teams_are_overcounted() {
    Folder::new()
        .store("medals", "t", "Name,Country,Medal\nA,Fiji,Gold\nB,Fiji,Gold\n")
        .said(&["2 medals", "once for each member"]);
}

#[test]
fn a_fault_is_refused_with_its_place_and_a_remedy() {
    for (content, words) in [
        ("Country,Gold,Silver,Bronze,Total\nKenya,4,2,5,12\n", &["line 2", "total of 12", "add up to 11"][..]),
        ("Country,Gold,Total\nKenya,4,3\n", &["line 2", "total of 3"]),
        ("Country,Gold,Total\nKenya,-4,11\n", &["column \"Gold\"", "\"-4\""]),
        ("Country,Gold,Total\nKenya,1.5,11\n", &["\"1.5\" is not a count"]),
        ("Country,Gold,Total\nKenya,N/A,11\n", &["--na \"N/A\" if it means 0"]),
        ("Country,Gold,Total\nKenya,1,1000000001\n", &["limit of 1,000,000,000"]),
        ("Country,Gold,Total\nKenya,4,11\nPeru,0,1\nKEN,1,1\n", &["line 4", "line 2, as \"Kenya\"", "--column year="]),
        ("Country,Gold,Total\nKenya,4,11\n,1,1\n", &["line 3", "no country"]),
        ("Country,Gold,Silver\nKenya,4,2\n", &["silver and bronze, or a total"]),
        ("Country,Gold,Golds,Total\nKenya,4,2,9\n", &["--column gold="]),
        ("Country,Event,Medal\nFiji,A,Gold\nFiji,B,Gold\nFiji,C,Tin\n", &["line 4", "\"Tin\""]),
        ("name,A,B\nAnn,1,2\n", &["gold"]),
    ] {
        Folder::with(content).refuses("import medals t.csv", words);
    }
}
