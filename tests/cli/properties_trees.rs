//! Both engines against the oracle, under random trees of parts.

use itertools::Itertools;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::oracle::ranks;
use crate::oracle_trees::{Combine, Keep, Kind, Mark, Scale, Tree};
use crate::support::{Folder, for_cases, shown};

const COLUMNS: usize = 64;
/// Primes, so that sums of their fractions soon pass 64 bits.
const MAXIMUMS: [i64; 6] = [10, 10, 20, 30, 999_983, 1_000_003];

fn finished(kind: impl Strategy<Value = Kind>) -> impl Strategy<Value = Tree> {
    let rarely = || proptest::bool::weighted(0.15);
    let cap = proptest::option::weighted(0.15, select(vec![6, 60]));
    (kind, 1..7_i64, rarely(), rarely(), cap, proptest::option::weighted(0.15, 0..3_u32)).prop_map(
        |(kind, weight, is_bonus, is_never_dropped, cap, round)| Tree {
            kind,
            weight,
            is_bonus,
            is_never_dropped,
            cap,
            round,
        },
    )
}

fn groups(parts: impl Strategy<Value = Tree>) -> impl Strategy<Value = Tree> {
    let combines = select(vec![Combine::Mean, Combine::Mean, Combine::Sum, Combine::Points, Combine::Median]);
    let keeps =
        select(vec![Keep::All, Keep::All, Keep::Drop(1), Keep::Drop(2), Keep::Best(1), Keep::Best(2), Keep::Trim(1)]);
    finished((vec(parts, 1..5), combines, keeps).prop_map(|(parts, combine, keep)| sound(parts, combine, keep)))
}

/// Takes out what a rule file would be refused for.
fn sound(mut parts: Vec<Tree>, mut combine: Combine, keep: Keep) -> Kind {
    let are_columns = parts.iter().all(|part| matches!(part.kind, Kind::Column { .. }));
    if combine == Combine::Points && !are_columns {
        combine = Combine::Mean;
    }
    parts[0].is_bonus = false;
    let are_alike = combine == Combine::Median || keep == Keep::Trim(1);
    for part in &mut parts {
        if let (Combine::Points, Kind::Column { scale, .. }) = (combine, &mut part.kind) {
            *scale = Scale::OutOf(if are_alike { 20 } else { MAXIMUMS[part.weight as usize - 1] });
        }
        if are_alike || combine == Combine::Points {
            part.weight = 3;
        }
        part.is_bonus &= combine != Combine::Median;
        part.is_never_dropped &= combine != Combine::Median;
    }
    Kind::Group { parts, combine, keep }
}

pub fn trees() -> impl Strategy<Value = Tree> {
    let scales = prop_oneof![
        select(vec![Scale::AsTyped, Scale::Range, Scale::Ratio]),
        select(MAXIMUMS.to_vec()).prop_map(Scale::OutOf)
    ];
    let column = finished((scales, any::<bool>()).prop_map(|(scale, missing_is_zero)| Kind::Column {
        index: 0,
        scale,
        missing_is_zero,
    }));
    let part = column.prop_recursive(2, 8, 3, groups);
    groups(part).prop_map(|mut score| {
        number_columns(&mut score, &mut 0);
        Tree { is_bonus: false, is_never_dropped: false, ..score }
    })
}

fn number_columns(tree: &mut Tree, next: &mut usize) {
    match &mut tree.kind {
        Kind::Column { index, .. } => *index = std::mem::replace(next, *next + 1),
        Kind::Group { parts, .. } => parts.iter_mut().for_each(|part| number_columns(part, next)),
    }
}

pub fn sheets() -> impl Strategy<Value = Vec<Vec<Mark>>> {
    let mark = prop_oneof![8 => select(vec![0, 5, 7, 10]).prop_map(Mark::Score), 1 => Just(Mark::Missing), 1 => Just(Mark::Excused)];
    vec(vec(mark, COLUMNS), 3..9)
}

fn toml(tree: &Tree, path: &str) -> String {
    let mut keys = vec![
        format!("weight = \"{}/3\"", tree.weight),
        format!("bonus = {}", tree.is_bonus),
        format!("never-drop = {}", tree.is_never_dropped),
    ];
    keys.extend(tree.cap.map(|cap| format!("cap = {cap}")));
    keys.extend(tree.round.map(|decimals| format!("round = {decimals}")));
    match &tree.kind {
        Kind::Column { scale, missing_is_zero, .. } => {
            keys.push(format!("missing = \"{}\"", if *missing_is_zero { "zero" } else { "last" }));
            keys.push(match scale {
                Scale::AsTyped => String::new(),
                Scale::OutOf(most) => format!("out-of = {most}"),
                among => format!("scale = \"{among:?}\""),
            });
        }
        Kind::Group { parts, combine, keep } => {
            keys.push(format!("combine = \"{combine:?}\""));
            keys.push(match keep {
                Keep::All => String::new(),
                Keep::Drop(count) => format!("drop = {count}"),
                Keep::Best(count) => format!("best = {count}"),
                Keep::Trim(count) => format!("trim = {count}"),
            });
            keys.extend(parts.iter().enumerate().map(|(at, part)| match part.kind {
                Kind::Column { index, .. } => toml(part, &format!("{path}.C{index}")),
                Kind::Group { .. } => toml(part, &format!("{path}.Group{at}")),
            }));
        }
    }
    format!("[{path}]\n{}\n", keys.join("\n"))
}

pub fn folder(score: &Tree, sheet: &[Vec<Mark>]) -> Folder {
    let cell = |mark: &Mark| match mark {
        Mark::Score(score) => score.to_string(),
        Mark::Missing => String::new(),
        Mark::Excused => "EX".into(),
    };
    let rows: String =
        sheet.iter().enumerate().map(|(at, row)| format!("E{at},{}\n", row.iter().map(cell).join(","))).collect();
    let folder = Folder::with(format!("Name,{}\n{rows}", (0..COLUMNS).map(|index| format!("C{index}")).join(",")));
    let roles = (0..COLUMNS).map(|index| format!("\"score=C{index}\"")).join(", ");
    folder.write("r.toml", format!("excused = [\"EX\"]\ncolumn = [{roles}]\n{}", toml(score, "score")));
    folder
}

fn scores(score: &Tree, sheet: &[Vec<Mark>]) -> Vec<Option<BigRational>> {
    sheet.iter().map(|row| score.value(row, sheet)).collect()
}

fn is_near(cell: &str, exact: Option<&BigRational>, within: f64) -> bool {
    match (cell.parse::<f64>(), exact) {
        (Ok(found), Some(exact)) => (found - exact.to_f64().unwrap()).abs() <= within,
        (found, exact) => found.is_err() && exact.is_none(),
    }
}

#[test]
fn any_tree_gives_the_oracles_scores_and_ranks_and_so_does_its_printed_rule() {
    for_cases(50, (trees(), sheets()), |(score, sheet)| {
        let folder = folder(&score, &sheet);
        let expected = scores(&score, &sheet);
        let expected_ranks = ranks(&expected, false);
        folder.ok("rule --from t.csv --rule r.toml -o again.toml");
        for rule in ["r.toml", "again.toml"] {
            let rows = folder.checked(&format!("leaderboard --from t.csv --rule {rule}")).rows("id,rank,score");
            assert_eq!(rows.len(), sheet.len());
            for (id, rank, found) in rows.iter().map(|row| row.split('|').collect_tuple().unwrap()) {
                let who = id.parse::<usize>().unwrap() - 1;
                assert!(
                    rank == shown(expected_ranks[who]) && is_near(found, expected[who].as_ref(), 1e-6),
                    "{who} in {rows:?} by {}",
                    folder.text(rule)
                );
            }
        }
    });
}

/// With only means, sums and points, and no cap or rounding.
fn plain(tree: &Tree) -> Tree {
    let mut tree = Tree { cap: None, round: None, ..tree.clone() };
    if let Kind::Group { parts, combine, .. } = &mut tree.kind {
        *parts = parts.iter().map(plain).collect();
        *combine = if *combine == Combine::Median { Combine::Mean } else { *combine };
    }
    tree
}

#[test]
fn the_points_of_the_innermost_parts_add_up_to_the_score() {
    for_cases(30, (trees().prop_map(|score| plain(&score)), sheets()), |(score, sheet)| {
        let lines =
            folder(&score, &sheet).checked("explain --from t.csv --rule r.toml").rows("employee,project,points");
        for (who, expected) in scores(&score, &sheet).iter().enumerate().filter(|(_, score)| score.is_some()) {
            let own = lines.iter().filter(|line| line.starts_with(&format!("E{who}|C")));
            let sum: f64 = own.filter_map(|line| line.rsplit('|').next()?.parse::<f64>().ok()).sum();
            assert!(
                is_near(&sum.to_string(), expected.as_ref(), 1e-4),
                "{who} in {lines:?} by {}",
                toml(&score, "score")
            );
        }
    });
}

#[test]
fn a_value_that_is_called_reachable_does_lift_its_owner() {
    let tried = std::cell::Cell::new(0);
    for_cases(30, (trees(), sheets()), |(score, sheet)| {
        let before = ranks(&scores(&score, &sheet), false);
        let lines =
            folder(&score, &sheet).checked("explain --from t.csv --rule r.toml").rows("id,project,to_rise,reachable");
        for (id, project, value, _) in
            lines.iter().filter(|line| line.ends_with("yes")).map(|line| line.split('|').collect_tuple().unwrap())
        {
            let who = id.parse::<usize>().unwrap() - 1;
            // The oracle takes whole marks, and more is never worse. A value of 6 decimals may lie just below a whole one.
            let value: f64 = value.parse().unwrap();
            let mut changed = sheet.clone();
            changed[who][project[1..].parse::<usize>().unwrap()] = Mark::Score((value + 1e-6).ceil() as i64);
            if value < 10.0 && !toml(&score, "score").contains("scale =") {
                tried.set(tried.get() + 1);
                assert!(
                    ranks(&scores(&score, &changed), false)[who] < before[who],
                    "{who}, {project} by {}",
                    toml(&score, "score")
                );
            }
        }
    });
    assert!(tried.get() > 0);
}
