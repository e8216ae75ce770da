//! Searches, exactly, for the points scheme under which a country ranks best.
//!
//! Every scheme with gold ≥ silver ≥ bronze ≥ 0 is a mix of three: count golds, count golds and
//! silvers, count all medals. So the schemes form a triangle, and each rival is ahead on one side
//! of a line through it. Being level is not being ahead, so a best rank is reached where two lines
//! or edges meet: walking along each of them finds it.

use num_integer::gcd;

use crate::number::Fraction;

/// The search takes time in the cube of the number of countries.
pub const MAX_COUNTRIES: usize = 500;
/// Keeps every product within `i128`, and the weights found within `i64`.
pub const MAX_MEDALS: i64 = 1_000_000;
/// Schemes with gold up to this are tried for smaller weights than a corner's.
const SMALL_GOLD: i128 = 24;

/// A mix of the three basic schemes, or a rival's lead under each of them.
type Triple = [i128; 3];

const CORNERS: [Triple; 3] = [[1, 0, 0], [0, 1, 0], [0, 0, 1]];
const EDGES: [(usize, usize); 3] = [(0, 1), (1, 2), (0, 2)];

/// The best rank of the country with the medals `own`, and small weights that reach it.
pub fn best(own: [i64; 3], rivals: &[[i64; 3]]) -> (usize, [i64; 3]) {
    let lead = |rival: &[i64; 3]| {
        let [gold, silver, bronze] = std::array::from_fn(|colour| i128::from(rival[colour] - own[colour]));
        [gold, gold + silver, gold + silver + bronze]
    };
    let (always_ahead, leads): (Vec<Triple>, Vec<Triple>) = rivals
        .iter()
        .map(lead)
        .filter(|lead| lead.iter().any(|&by| by > 0))
        .partition(|lead| lead.iter().all(|&by| by > 0));

    let edges = EDGES.map(|(from, to)| [CORNERS[from], CORNERS[to]]);
    let mut lines: Vec<[Triple; 2]> = edges.into_iter().chain(leads.iter().filter_map(level_line)).collect();
    lines.sort_unstable();
    lines.dedup();
    let mut best = (usize::MAX, [0; 3]);
    lines.iter().for_each(|line| walk(line, &leads, &mut best));

    let (ahead, corner) = best;
    let small =
        (1..=SMALL_GOLD.min(corner[0])).flat_map(|g| (0..=g).flat_map(move |s| (0..=s).map(move |b| [g, s, b])));
    let reaches = |&[g, s, b]: &Triple| leads.iter().filter(|lead| dot(lead, &[g - s, s - b, b]) > 0).count() == ahead;
    let units = small.into_iter().find(reaches).unwrap_or(corner).map(|weight| weight as i64);
    (1 + always_ahead.len() + ahead, units)
}

fn dot(a: &Triple, b: &Triple) -> i128 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn reduced(triple: Triple) -> Triple {
    let divisor = triple.into_iter().fold(0, gcd).max(1);
    triple.map(|part| part / divisor)
}

/// The ends of the line on which a rival is level, if it cuts through the triangle.
fn level_line(lead: &Triple) -> Option<[Triple; 2]> {
    let crossing = |(from, to): (usize, usize)| {
        let mut mix = [0; 3];
        (mix[from], mix[to]) = (lead[to].abs(), lead[from].abs());
        (lead[from].signum() * lead[to].signum() < 0).then(|| reduced(mix))
    };
    let level_corners = (0..3).filter(|&corner| lead[corner] == 0).map(|corner| CORNERS[corner]);
    let mut crossings = EDGES.into_iter().filter_map(crossing);
    let first = crossings.next()?;
    Some([first, crossings.chain(level_corners).next()?])
}

/// Lowers `best`, the fewest rivals ahead and the weights there, with the points of one line.
fn walk([start, end]: &[Triple; 2], leads: &[Triple], best: &mut (usize, Triple)) {
    let mut consider = |ahead: usize, of_start: i128, of_end: i128| {
        if ahead <= best.0 {
            let [a, b, c] = std::array::from_fn(|part| of_start * start[part] + of_end * end[part]);
            *best = (*best).min((ahead, reduced([a + b + c, b + c, c])));
        }
    };
    let mut ahead = 0;
    let mut changes = Vec::new();
    for lead in leads {
        let at_start = dot(lead, start);
        let at_end = dot(lead, end);
        ahead += usize::from(at_start > 0);
        if (at_start > 0) != (at_end > 0) {
            changes.push((
                Fraction::new(at_start.abs(), at_start.abs() + at_end.abs()),
                at_end > 0,
                at_end.abs(),
                at_start.abs(),
            ));
        }
    }
    consider(ahead, 1, 0);
    // Where some fall level and others draw ahead, the point itself has neither ahead.
    changes.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.cmp(&b.1)));
    for (_, draws_ahead, of_start, of_end) in changes {
        if draws_ahead {
            ahead += 1;
        } else {
            ahead -= 1;
            consider(ahead, of_start, of_end);
        }
    }
}
