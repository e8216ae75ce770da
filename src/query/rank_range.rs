//! Searches, exactly, for someone's best and worst rank over a box of weightings.
//!
//! Each weight is its usual value times a whole step. A rival is ahead where a linear form in the
//! steps is positive, and over a box that form's least and greatest values take one pass, which
//! settles most rivals. The box is split where the others vary most, each part's centre is tried,
//! and a part that cannot beat the best found is dropped. As steps are whole, this ends.

use std::cmp::Ordering;
use std::ops::AddAssign;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

use crate::number::Fraction;

/// The step of a weight that is as it was given.
pub const USUAL: u8 = 100;

/// A whole number in which no form overflows. The narrowest that will do is the fastest.
trait Exact:
    Integer + Signed + Clone + From<u8> + AddAssign + ToPrimitive + TryFrom<BigInt> + Send + Sync + 'static
{
    /// Of one multiplication, beside that of a machine word.
    const COST: u64;

    fn times(&self, step: u8) -> Self {
        self.clone().mul(step.into())
    }
}

impl Exact for i64 {
    const COST: u64 = 1;
}

impl Exact for i128 {
    const COST: u64 = 2;
}

impl Exact for BigInt {
    const COST: u64 = 80;
}

/// Those who are ranked together, and how.
pub struct Group {
    /// Each one's weight × value for each project. More is better.
    pub points: Vec<Vec<Fraction>>,
    /// Each one's place when scores are level; the lesser is ahead.
    pub tie_places: Vec<usize>,
    pub weights: Vec<Fraction>,
    /// The decimals that scores are rounded to.
    pub round: Option<usize>,
    /// How far a step may be from the usual one.
    pub vary: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Best,
    Worst,
}

#[derive(Clone, Debug)]
pub struct Found {
    pub rank: usize,
    pub steps: Vec<u8>,
    /// False if the budget ran out, so that a further rank may exist.
    pub is_proven: bool,
}

pub trait Searchable: Sync {
    /// `budget` counts multiplications, so the outcome is the same on any machine.
    fn search(&self, own: usize, end: End, budget: u64) -> Found;
}

impl Group {
    pub fn prepared(&self) -> Box<dyn Searchable> {
        // What a weight adds to a score of half the last decimal place.
        let halves = self.round.iter().flat_map(|&decimals| {
            self.weights.iter().map(move |weight| &(weight * &Fraction::last_place(decimals)) * &Fraction::new(1, 2))
        });
        let parts: Vec<(BigInt, BigInt)> =
            self.points.iter().flatten().cloned().chain(halves).map(|number| number.parts()).collect();
        let common =
            parts.iter().fold(
                BigInt::from(1),
                |common, (_, below)| if common.is_multiple_of(below) { common } else { common.lcm(below) },
            );
        let wholes: Vec<BigInt> = parts.into_iter().map(|(above, below)| above * (&common / below)).collect();
        // Room for a difference, the steps, the sum over projects, and a boundary of rounding times a weight.
        let largest = wholes.iter().map(BigInt::bits).max().unwrap_or(0) + 12 + u64::from(self.weights.len().ilog2());
        match largest * if self.round.is_some() { 2 } else { 1 } {
            ..63 => self.boxed::<i64>(wholes),
            63..127 => self.boxed::<i128>(wholes),
            _ => self.boxed::<BigInt>(wholes),
        }
    }

    fn boxed<N: Exact>(&self, wholes: Vec<BigInt>) -> Box<dyn Searchable> {
        let mut points: Vec<N> = wholes.into_iter().filter_map(|whole| N::try_from(whole).ok()).collect();
        let halves = points.split_off(self.points.len() * self.weights.len());
        Box::new(Prepared {
            points,
            halves,
            projects: self.weights.len(),
            tie_places: self.tie_places.clone(),
            vary: self.vary,
        })
    }
}

struct Prepared<N> {
    /// A row for each entrant, end to end.
    points: Vec<N>,
    /// Empty unless scores are rounded.
    halves: Vec<N>,
    projects: usize,
    tie_places: Vec<usize>,
    vary: u8,
}

/// The least and the greatest step of each weight.
type Steps = [(u8, u8)];

impl<N: Exact> Searchable for Prepared<N> {
    fn search(&self, own: usize, end: End, budget: u64) -> Found {
        let mine = &self.points[own * self.projects..][..self.projects];
        let leads =
            self.points.iter().zip(mine.iter().cycle()).map(|(theirs, mine)| theirs.clone() - mine.clone()).collect();
        let mut search = Search { group: self, own, mine, leads, end, budget, fewest: usize::MAX, steps: Vec::new() };
        let rivals: Vec<u32> = (0..self.tie_places.len() as u32).filter(|&rival| rival as usize != own).collect();
        let mut steps = vec![(USUAL - self.vary, USUAL + self.vary); self.projects];
        let (settled, open) = search.settle(&rivals, &steps);
        let is_proven = search.explore(&mut steps, settled, &open).is_some();
        let ahead = if end == End::Best { search.fewest } else { rivals.len() - search.fewest };
        Found { rank: ahead + 1, steps: search.steps, is_proven }
    }
}

/// Finds the fewest rivals who spoil an end: those ahead for the best rank, and the others for the worst.
struct Search<'a, N> {
    group: &'a Prepared<N>,
    own: usize,
    mine: &'a [N],
    /// Each entrant's points less one's own.
    leads: Vec<N>,
    end: End,
    budget: u64,
    fewest: usize,
    steps: Vec<u8>,
}

impl<N: Exact> Search<'_, N> {
    /// `None` if the budget ran out. `settled` rivals spoil the end throughout the box, and `open` ones may.
    fn explore(&mut self, steps: &mut Steps, settled: usize, open: &[u32]) -> Option<()> {
        if settled >= self.fewest {
            return Some(());
        }
        let centre: Vec<(u8, u8)> =
            steps.iter().map(|&(low, high)| low.midpoint(high)).map(|step| (step, step)).collect();
        let at_centre = settled + self.settle(open, &centre).0;
        if at_centre < self.fewest {
            (self.fewest, self.steps) = (at_centre, centre.iter().map(|step| step.0).collect());
        }
        let Some(project) = self.widest(open, steps).filter(|_| settled < self.fewest) else { return Some(()) };
        let forms = if self.group.halves.is_empty() { 1 } else { 5 };
        self.budget = self.budget.checked_sub((3 * open.len() as u64 + 10) * steps.len() as u64 * forms * N::COST)?;
        let whole @ (low, high) = steps[project];
        let middle = centre[project].0;
        let mut halves = [(low, middle), (middle + 1, high)].map(|half| {
            steps[project] = half;
            (half, self.settle(open, steps))
        });
        // The half that looks better goes first, so that the other is more often dropped.
        halves.sort_by_key(|(_, (spoilers, open))| 2 * spoilers + open.len());
        for (half, (spoilers, open)) in halves {
            steps[project] = half;
            self.explore(steps, settled + spoilers, &open)?;
        }
        steps[project] = whole;
        Some(())
    }

    fn lead(&self, rival: u32) -> &[N] {
        &self.leads[rival as usize * self.mine.len()..][..self.mine.len()]
    }

    /// The weight over whose steps the open rivals' leads vary most.
    fn widest(&self, open: &[u32], steps: &Steps) -> Option<usize> {
        let sample = || open.iter().step_by(open.len().div_ceil(32).max(1));
        let spread = |&project: &usize| {
            let leads = sample().fold(self.group.halves.get(project).cloned().unwrap_or(N::zero()), |sum, &rival| {
                sum + self.lead(rival)[project].abs() / N::from(32)
                    + N::from(u8::from(!self.lead(rival)[project].is_zero()))
            });
            leads.times(steps[project].1 - steps[project].0)
        };
        (0..steps.len()).filter(|&project| steps[project].0 < steps[project].1).max_by_key(spread)
    }

    /// How many of these rivals spoil the end throughout a box, and those who do in only part of it, or may.
    fn settle(&self, rivals: &[u32], steps: &Steps) -> (usize, Vec<u32>) {
        let mut spoilers = 0;
        let mut open = Vec::with_capacity(rivals.len());
        let bands = (!self.group.halves.is_empty()).then(|| Bands::around(self.mine, &self.group.halves, steps));
        for &rival in rivals {
            let (least, most) = extremes(self.lead(rival).iter().cloned(), steps);
            let mut orders = [least, most].map(|lead| lead.cmp(&N::zero()));
            if let Some(bands) = &bands {
                orders = bands.orders(orders, self.lead(rival));
            }
            let on_a_tie = self.group.tie_places[self.own].cmp(&self.group.tie_places[rival as usize]);
            match orders.map(|order| order.then(on_a_tie).is_gt() == (self.end == End::Best)) {
                [true, true] => spoilers += 1,
                [false, false] => {}
                _ => open.push(rival),
            }
        }
        (spoilers, open)
    }
}

/// The least and the greatest value of a linear form over a box.
#[inline]
fn extremes<N: Exact>(form: impl Iterator<Item = N>, steps: &Steps) -> (N, N) {
    let mut least = N::zero();
    let mut most = N::zero();
    for (factor, &(low, high)) in form.zip(steps) {
        let (down, up) = if factor.is_negative() { (high, low) } else { (low, high) };
        least += factor.times(down);
        most += factor.times(up);
    }
    (least, most)
}

/// For rounded scores: the band of scores that round as one's own does at a corner of a box.
struct Bands<'a, N> {
    mine: &'a [N],
    halves: &'a [N],
    steps: &'a Steps,
    /// Its lower and upper edge, in halves of the last place.
    edges: [N; 2],
    /// Whether one's own score stays inside each edge throughout the box.
    stays: [bool; 2],
}

impl<'a, N: Exact> Bands<'a, N> {
    fn around(mine: &'a [N], halves: &'a [N], steps: &'a Steps) -> Self {
        let at_corner =
            |form: &[N]| form.iter().zip(steps).fold(N::zero(), |sum, (factor, step)| sum + factor.times(step.0));
        let points = at_corner(mine);
        let half = at_corner(halves);
        let middle = (points.abs() + half.clone()) / half.times(2) * points.signum() * N::from(2);
        let mut bands =
            Self { mine, halves, steps, edges: [middle.clone() - N::one(), middle + N::one()], stays: [false; 2] };
        bands.stays = [0, 1].map(|edge| bands.side(mine.iter().cloned(), edge) == Some(edge == 0));
        bands
    }

    /// Whether a score rounds to above an edge throughout the box, if it stays on one side. Halves go away from zero.
    fn side(&self, points: impl Iterator<Item = N>, edge: usize) -> Option<bool> {
        let edge = &self.edges[edge];
        let (least, most) =
            extremes(points.zip(self.halves).map(|(points, half)| points - half.clone() * edge.clone()), self.steps);
        let [least, most] =
            [least, most].map(|beyond| beyond.is_positive() || (beyond.is_zero() && edge.is_positive()));
        (least == most).then_some(least)
    }

    /// Bounds on how a rival's rounded score compares with one's own, from those on the unrounded.
    fn orders(&self, [least, most]: [Ordering; 2], lead: &[N]) -> [Ordering; 2] {
        let [above_lower, above_upper] = [0, 1]
            .map(|edge| self.side(self.mine.iter().zip(lead).map(|(mine, lead)| mine.clone() + lead.clone()), edge));
        let beyond_a_place = |sign: N| {
            extremes(
                lead.iter().zip(self.halves).map(|(lead, half)| lead.clone() * sign.clone() - half.times(2)),
                self.steps,
            )
            .0
            .is_positive()
        };
        let least = match (self.stays[1], above_upper, above_lower) {
            (true, Some(true), _) => Ordering::Greater,
            _ if beyond_a_place(N::one()) => Ordering::Greater,
            (true, _, Some(true)) => Ordering::Equal,
            _ => least.min(Ordering::Equal),
        };
        let most = match (self.stays[0], above_lower, above_upper) {
            (true, Some(false), _) => Ordering::Less,
            _ if beyond_a_place(-N::one()) => Ordering::Less,
            (true, _, Some(false)) => Ordering::Equal,
            _ => most.max(Ordering::Equal),
        };
        [least, most]
    }
}
