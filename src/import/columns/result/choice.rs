//! Weighs the evidence for each column that may be the result, and takes the best.

use std::cmp::Reverse;

use super::chain::{Chain, Working};
use super::header::{Says, is_a_race_time, says};
use super::positions::{Agreement, Positions};
use super::{OwnResult, Proof};
use crate::import::columns::doubts::{flag, named};
use crate::import::columns::evidence::Verdicts;
use crate::import::columns::says_score;
use crate::import::columns::series::Series;
use crate::import::columns::verdict::Reason;
use crate::import::layout::Grid;
use crate::import::values::is_duration;
use crate::import::words::Words;
use crate::notes::Notes;
use crate::sheet::Row;
use crate::store::{Role, Wins};

/// So many rows fall in order by chance less than once in 700 sheets, and 8 less than once in 40,000.
const STEPS_FOR_A_DIRECTION: usize = 5;
const STEPS_FOR_A_RESULT: usize = 7;
/// Beside positions, which say that some column sets the order.
const STEPS_BESIDE_POSITIONS: usize = 3;

/// What is known of a score sheet's columns.
pub struct Sheet<'a> {
    pub grid: &'a Grid<'a>,
    pub rows: &'a [&'a Row],
    /// The columns that hold scores or results, in file order.
    pub numbers: &'a [&'a Series],
    pub chain: &'a Chain,
    pub verdicts: &'a Verdicts,
    /// The columns of typed scores, in file order.
    pub inputs: Vec<usize>,
}

/// A column, and what speaks for it.
struct Claim<'a> {
    series: &'a Series,
    says: Says,
    /// How many typed columns it sums up.
    covers: usize,
    is_worked_out: bool,
    /// With the positions that it agrees with best.
    placed: Option<Agreement>,
    sorted: Agreement,
}

impl Claim<'_> {
    fn column(&self) -> usize {
        self.series.column
    }

    fn placed_steps(&self) -> usize {
        self.placed.map_or(0, Agreement::exact_steps)
    }
}

/// `known` is a column that the user or an export's format has named, of which only the direction is sought.
pub fn find(sheet: &Sheet, known: Option<(usize, Proof)>, notes: &mut Notes) -> Option<OwnResult> {
    let positions = sheet.positions();
    if let Some((column, proof)) = known {
        let series = Series::of(sheet.rows, column);
        let is_position = positions.iter().any(|positions| positions.column == column);
        let wins = if is_position { Wins::Lowest } else { sheet.wins(&sheet.claim(&series, &positions), notes) };
        return Some(OwnResult { column, wins, proof, header_says: says(sheet.grid, column), is_placed: false });
    }
    let claims: Vec<Claim> = sheet.numbers.iter().map(|series| sheet.claim(series, &positions)).collect();
    let ends = sheet.ends(&claims);
    let is_placed = |claim: &&Claim| claim.placed.is_some_and(Agreement::is_close);
    let best = ends
        .iter()
        .copied()
        .max_by_key(|claim| (is_placed(claim) || sheet.stands_for_all(claim), sheet.strength(claim)));
    let overall =
        positions.iter().find(|positions| positions.rank_everyone() && sheet.heads_the_ranking(positions.column));

    let chosen = match best {
        Some(best) if is_placed(&best) => Some(best),
        _ => sheet.in_the_order_of_positions(&claims).or(best.filter(|best| sheet.stands_for_all(best))),
    };
    let Some(chosen) = chosen else {
        let as_result = |positions: &Positions| OwnResult {
            column: positions.column,
            wins: Wins::Lowest,
            proof: Proof::Header,
            header_says: Says::Total,
            is_placed: true,
        };
        let by_position = overall.filter(|positions| sheet.grid.profiles[positions.column].is_numeric()).map(as_result);
        return by_position.or_else(|| sheet.by_weak_signs(&claims, best, notes));
    };
    if let Some(positions) = overall.filter(|positions| positions.agreement(chosen.series).exact_steps() == 0) {
        sheet.warn_of_other_positions(chosen, positions, notes);
    }
    match best.filter(|best| best.column() != chosen.column() && best.says >= Says::Total) {
        Some(headed) => sheet.note_another(chosen, headed, notes),
        None => sheet.note_equals(chosen, &ends, notes),
    }
    Some(sheet.result(chosen, notes))
}

impl<'a> Sheet<'a> {
    fn positions(&self) -> Vec<Positions> {
        let is_position = |&column: &usize| {
            let key = &self.grid.keys[column];
            let is_judged_so =
                self.verdicts.get(&column).and_then(|verdict| verdict.reason_aside()) == Some(Reason::Position);
            let is_headed_so =
                Words::Position.has(key) || (Words::PositionEnd.occurs_in(key) && !Words::Mean.occurs_in(key));
            (is_judged_so || is_headed_so) && !Words::NoRanking.occurs_in(key)
        };
        (0..self.grid.width()).filter(is_position).filter_map(|column| Positions::of(self.rows, column)).collect()
    }

    /// `Rank` or `Overall position`, but not `Maths rank`.
    fn heads_the_ranking(&self, column: usize) -> bool {
        let key = &self.grid.keys[column];
        let ranks = self.chain.0.iter().filter(|(_, link)| link.working == Working::Ranks);
        let is_the_last_rank = ranks.clone().next_back().is_some_and(|(&last, link)| {
            let ranks_a_result = link.parts.iter().all(|part| self.chain.0.contains_key(part));
            last == column && (ranks_a_result || ranks.count() == 1)
        });
        let is_headed_so = Words::Position.has(&Words::Overall.removed_from(&Words::Sum.removed_from(key)));
        is_the_last_rank || is_headed_so || Words::Position.has(key)
    }

    fn claim<'s>(&self, series: &'s Series, positions: &[Positions]) -> Claim<'s> {
        let column = series.column;
        let link = self.chain.0.get(&column);
        let says = says(self.grid, column);
        let combines = link.is_some_and(|link| match link.working {
            Working::Combines => says != Says::Aside,
            Working::Describes => says >= Says::Perhaps,
            Working::Ranks => false,
        });
        let inputs = self.chain.inputs(column).len();
        let is_gathered = link.is_none() && says != Says::Aside && self.grid.formulas.gathering.iter().eq([&column]);
        let is_worked_out = (combines && inputs > 1) || is_gathered;
        let typed_before = self.inputs.partition_point(|&input| input < column);
        let covers = match (is_worked_out && !is_gathered, typed_before) {
            (true, _) => inputs,
            (false, 0) => self.inputs.len(),
            (false, before) => before,
        };
        // A rank in one subject says nothing of which column is the result.
        let is_of_a_part = |other: &Positions| {
            let subject = Words::Position.removed_from(&self.grid.keys[other.column]);
            let names_it =
                |part: usize| self.grid.keys[part].split(' ').any(|word| subject.split(' ').any(|own| own == word));
            positions.len() > 1 || self.numbers.iter().any(|part| part.column != other.column && names_it(part.column))
        };
        let overall = positions.iter().filter(|other| self.heads_the_ranking(other.column) || !is_of_a_part(other));
        let agreements = overall.map(|positions| positions.agreement(series));
        let placed = agreements.max_by_key(|agreement| (agreement.exact_steps(), agreement.is_close()));
        Claim { series, says, covers, is_worked_out, placed, sorted: Agreement::with_the_rows(series) }
    }

    /// The results that go into no later one, and restate no other.
    fn ends<'c>(&self, claims: &'c [Claim<'a>]) -> Vec<&'c Claim<'a>> {
        let results: Vec<&Claim> =
            claims.iter().filter(|claim| claim.is_worked_out || claim.says >= Says::Total).collect();
        let has_spread = results.iter().any(|claim| claim.series.different() > 1);
        let results: Vec<&Claim> =
            results.into_iter().filter(|claim| claim.series.different() > 1 || !has_spread).collect();
        let restates = |later: &Claim, earlier: &Claim| {
            let is_from_it = self.chain.0.get(&later.column()).map(|link| link.parts == [earlier.column()]);
            let adds_nothing = later.column() > earlier.column() && later.series.is_a_function_of(earlier.series);
            // A header that is surer, over values that are as fine, is the keeper's own word for it.
            let is_the_same_said_better = later.says > earlier.says
                && earlier.says < Says::Total
                && later.series.different() == earlier.series.different();
            !is_the_same_said_better && (is_from_it == Some(true) || (adds_nothing && later.covers <= earlier.covers))
        };
        let own: Vec<&Claim> =
            results.iter().copied().filter(|claim| !results.iter().any(|other| restates(claim, other))).collect();
        let goes_on = |claim: &Claim| {
            let takes_it = |later: &&Claim| self.chain.behind(later.column()).contains(&claim.column());
            let outranks = |later: &&&Claim| {
                let is_by_formula = self.chain.0.get(&later.column()).is_some_and(|link| link.proof == Proof::Formula);
                claim.says <= Says::Nothing || later.says >= Says::Perhaps || is_by_formula
            };
            own.iter().filter(|later| later.column() != claim.column()).filter(outranks).any(takes_it)
        };
        let ends: Vec<&Claim> = own.iter().copied().filter(|claim| !goes_on(claim)).collect();
        // A rank that follows a subtotal says that the chain's later columns are afterthoughts.
        let ranked = own.iter().copied().filter(|claim| claim.placed_steps() > 0 && goes_on(claim));
        ends.into_iter().chain(ranked).collect()
    }

    fn strength(&self, claim: &Claim) -> impl Ord {
        let is_placed = (claim.placed_steps() > 0, claim.placed.is_some_and(Agreement::is_close));
        let is_sorted = claim.sorted.exact_steps() >= STEPS_FOR_A_RESULT;
        let is_overall = claim.says == Says::Overall;
        let is_whole = claim.covers * 2 > self.inputs.len();
        let is_said = claim.says >= Says::Total;
        let is_last = !self.chain.0.values().any(|link| {
            link.working == Working::Combines && link.parts.len() > 1 && link.parts.contains(&claim.column())
        });
        (
            is_placed,
            is_last,
            is_overall && is_whole,
            is_sorted,
            is_whole && is_said,
            claim.covers,
            is_said,
            Reverse(claim.column()),
        )
    }

    /// A mean of the homework, beside two exams that it leaves out, is no result.
    fn stands_for_all(&self, claim: &Claim) -> bool {
        let mut covered = self.chain.inputs(claim.column());
        covered.extend(covered.is_empty().then_some(claim.column()));
        let is_left_out = |input: &usize| !covered.contains(input) && says(self.grid, *input) != Says::Aside;
        let left_out: Vec<usize> = self.inputs.iter().copied().filter(is_left_out).collect();
        let is_last = left_out.iter().all(|&input| input < claim.column());
        let leaves_out_marks =
            left_out.iter().any(|&input| Words::any_occurs_in(&[Words::Work, Words::Midterm], &self.grid.keys[input]));
        let is_sure = self.chain.0.get(&claim.column()).is_none_or(|link| link.is_sure);
        match claim.says {
            Says::Overall | Says::Total => true,
            _ if claim.sorted.exact_steps() >= STEPS_FOR_A_RESULT || self.is_graded(claim.column()) => true,
            Says::Perhaps => left_out.is_empty() || (!leaves_out_marks && (is_last || covered.len() >= left_out.len())),
            _ => is_sure && !leaves_out_marks && covered.len() > left_out.len(),
        }
    }

    /// Whether a column of words, such as a letter or "Pass", is worked out from this one alone.
    fn is_graded(&self, column: usize) -> bool {
        let mut formulas = self.grid.formulas.columns.iter();
        formulas.any(|(&other, formula)| self.grid.profiles[other].is_text() && formula.parts.iter().eq([&column]))
    }

    /// Of a time, a gap and a pace that all follow the positions, the time.
    fn in_the_order_of_positions<'c>(&self, claims: &'c [Claim<'a>]) -> Option<&'c Claim<'a>> {
        let is_shown = |claim: &&Claim| {
            let is_hinted = claim.says >= Says::Perhaps || self.numbers.len() == 1;
            claim.placed_steps() >= if is_hinted { 1 } else { STEPS_BESIDE_POSITIONS }
        };
        let is_a_time = |claim: &Claim| self.grid.mostly(claim.column(), is_duration);
        let strength = |claim: &&Claim| {
            let is_complete = claim.series.count() * 10 >= self.rows.len() * 8;
            (is_complete, claim.says, is_a_time(claim), claim.placed_steps(), Reverse(claim.column()))
        };
        claims.iter().filter(is_shown).max_by_key(strength).filter(|claim| claim.series.count() * 2 > self.rows.len())
    }

    /// The order of many rows, or else a header that only hints, which is offered and not taken.
    fn by_weak_signs(&self, claims: &[Claim], partial: Option<&Claim>, notes: &mut Notes) -> Option<OwnResult> {
        let open = || claims.iter().filter(|claim| claim.says != Says::Aside);
        let sets_the_order = |claim: &&Claim| {
            let needed = if self.is_hinted(claim) { STEPS_FOR_A_DIRECTION } else { STEPS_FOR_A_RESULT };
            // Lists are sorted upwards by an age or a number as often as by a time.
            let is_best_first = claim.sorted.wins() == Wins::Highest || self.grid.mostly(claim.column(), is_duration);
            claim.sorted.exact_steps() >= needed && is_best_first
        };
        let sorted: Vec<&Claim> = open().filter(sets_the_order).collect();
        // Where most columns are in order, none of them is the cause.
        if let Some(claim) =
            sorted.iter().rev().max_by_key(|claim| claim.says).filter(|_| sorted.len() * 2 <= claims.len())
        {
            return Some(OwnResult { proof: Proof::Order, ..self.result(claim, notes) });
        }
        let are_all_times = open().all(|claim| self.grid.mostly(claim.column(), is_duration));
        if let Some(time) = open().find(|claim| are_all_times && is_a_race_time(self.grid, claim.column())) {
            return Some(self.result(time, notes));
        }
        if let [only] = claims
            && self.is_a_german_mark(only)
        {
            return Some(self.result(only, notes));
        }
        let hinted: Vec<&Claim> = open().filter(|claim| self.is_hinted(claim)).collect();
        let rated: Vec<&Claim> = hinted.iter().copied().filter(|claim| self.is_a_rating(claim)).collect();
        let only_hint = if let ([only], _) | (_, [only]) = (&hinted[..], &rated[..]) { Some(*only) } else { None };
        let offered = partial.or(only_hint.filter(|claim| !self.is_an_exam(claim))).filter(|_| claims.len() > 1)?;
        self.taken_or_offered(offered, claims, notes)
    }

    /// `Performance rating` among hours and days of leave is taken, with a warning. A bare `Score` is only offered.
    fn taken_or_offered(&self, claim: &Claim, claims: &[Claim], notes: &mut Notes) -> Option<OwnResult> {
        let (column, key) = (claim.column(), &self.grid.keys[claim.column()]);
        if self.is_a_rating(claim) && self.is_graded(column) {
            return Some(self.result(claim, notes));
        }
        let other_keys =
            || claims.iter().filter(|other| other.column() != column).map(|other| &self.grid.keys[other.column()]);
        let is_among_marks = other_keys().any(|key| Words::any_occurs_in(&[Words::Work, Words::Midterm], key));
        let is_among_facts = !is_among_marks && (claims.len() > 2 || !other_keys().any(|key| says_score(key)));
        let is_an_amount = Words::Sum.occurs_in(key) && Words::Amount.occurs_in(key);
        let is_specific = is_an_amount || Words::Verdict.has(key) || (self.is_a_rating(claim) && key.contains(' '));
        let header = named(self.grid, &[column]);
        if is_specific && is_among_facts {
            let option = flag(self.grid, Role::Score, column);
            notes.warn(format!(
                "only its header shows that {header} is the sheet's own result. If it is not, add {option}."
            ));
            return Some(self.result(claim, notes));
        } else if claims.len() > 2 {
            let option = flag(self.grid, Role::Result, column);
            notes.warn(format!(
                "{header} may be the sheet's own result, though nothing shows it. To rank on it, add {option}."
            ));
        }
        None
    }

    /// From 1 to 6, of which 1 is the best in Germany and 6 in Switzerland.
    fn is_a_german_mark(&self, claim: &Claim) -> bool {
        self.grid.keys[claim.column()] == "note" && claim.series.is_within(1.0, 6.0) && claim.series.different() > 2
    }

    fn is_hinted(&self, claim: &Claim) -> bool {
        claim.says >= Says::Perhaps || self.is_a_rating(claim)
    }

    /// `Performance rating`, `Risk score`.
    fn is_a_rating(&self, claim: &Claim) -> bool {
        let key = &self.grid.keys[claim.column()];
        let ends = [key.split(' ').next(), key.rsplit(' ').next()];
        ends.into_iter().flatten().any(|word| Words::ScoreNoun.has(word) && !Words::Unit.has(word) || word == "score")
            || Words::Verdict.has(key)
    }

    fn is_an_exam(&self, claim: &Claim) -> bool {
        let is_exam = |key: &String| Words::any_occurs_in(&[Words::Work, Words::Midterm], key);
        is_exam(&self.grid.keys[claim.column()])
            || (self.grid.keys[claim.column()].contains("final") && self.grid.keys.iter().any(is_exam))
    }

    fn result(&self, claim: &Claim, notes: &mut Notes) -> OwnResult {
        let proof = match self.chain.0.get(&claim.column()) {
            link if claim.is_worked_out => link.map_or(Proof::Formula, |link| link.proof),
            _ if claim.placed.is_some_and(Agreement::is_close) => Proof::Positions,
            _ => Proof::Header,
        };
        OwnResult {
            column: claim.column(),
            wins: self.wins(claim, notes),
            proof,
            header_says: claim.says,
            is_placed: claim.placed_steps() > 1,
        }
    }

    fn wins(&self, claim: &Claim, notes: &mut Notes) -> Wins {
        let (key, header) = (&self.grid.keys[claim.column()], named(self.grid, &[claim.column()]));
        if let Some(placed) = claim.placed.filter(|placed| placed.is_close()) {
            return placed.wins();
        } else if is_a_race_time(self.grid, claim.column()) {
            return Wins::Lowest;
        }
        let rises = claim.sorted.exact_steps() >= STEPS_FOR_A_DIRECTION && claim.sorted.wins() == Wins::Lowest;
        let may_be_less = Words::LessIsBetter.occurs_in(key) || self.is_a_german_mark(claim);
        if !rises && may_be_less && claim.sorted.exact_steps() < STEPS_FOR_A_DIRECTION {
            let option = crate::text::flag("--lower-better", &self.grid.header(claim.column()));
            notes.warn(format!("the highest {header} is taken to win. If the lowest does, give a report {option}."));
        }
        let more_is_better =
            Words::any_occurs_in(&[Words::Measure, Words::Rating, Words::Mean], &key.replace("score", ""));
        if !rises || (more_is_better && !may_be_less) {
            return Wins::Highest;
        }
        if !self.grid.mostly(claim.column(), is_duration) {
            notes.warn(format!(
                "the rows rise by {header}, so the lowest is taken to win. If the highest does, name it as the project: \
                report leaderboard {header}"
            ));
        }
        Wins::Lowest
    }

    fn warn_of_other_positions(&self, chosen: &Claim, positions: &Positions, notes: &mut Notes) {
        if self.grid.profiles[positions.column].is_numeric() && chosen.series.different() > 1 {
            notes.warn(format!(
                "{} is the result, but {} puts some in another order. To rank on that, add {}.",
                named(self.grid, &[chosen.column()]),
                named(self.grid, &[positions.column]),
                flag(self.grid, Role::Result, positions.column)
            ));
        }
    }

    /// Another result that is as well shown.
    fn note_equals(&self, chosen: &Claim, ends: &[&Claim], notes: &mut Notes) {
        let is_equal = |other: &&&Claim| {
            let is_as_sure = other.says >= chosen.says && other.placed_steps() >= chosen.placed_steps();
            let is_sorted = chosen.sorted.exact_steps() >= STEPS_FOR_A_RESULT;
            other.column() != chosen.column() && is_as_sure && !is_sorted && other.covers * 2 > chosen.covers
        };
        ends.iter().find(is_equal).into_iter().for_each(|other| self.note_another(chosen, other, notes));
    }

    /// It is a warning if the other result would give other ranks.
    fn note_another(&self, chosen: &Claim, other: &Claim, notes: &mut Notes) {
        let (header, option) = (named(self.grid, &[other.column()]), flag(self.grid, Role::Result, other.column()));
        if other.series.is_a_function_of(chosen.series) {
            notes.info(format!("  {header} is a result too, in the same order"));
        } else {
            notes.warn(format!("{header} is a result too, and gives another order. To rank on it, add {option}."));
        }
    }
}
