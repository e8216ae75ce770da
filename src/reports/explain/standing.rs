//! Where the person stands, and how far from those above and below.

use super::Explain;
use crate::error::{Result, problem};
use crate::fraction::Fraction;
use crate::query::spec::{Aggregate, Cut, Expr, Name, Query, Rank, Ranking, Test};
use crate::resolve::{Context, Grouping, Measure, Scoring};
use crate::text::{counted, flag, grouped, quoted};

pub struct Standing {
    pub is_own: Test,
    /// Their name, or else their ID.
    pub name: String,
    pub rank: Expr,
    /// The score to reach, if there is one.
    pub goal: Option<Fraction>,
    /// Their rank, among how many, and how many others share it.
    place: Option<[usize; 3]>,
    score: Option<Fraction>,
    /// To the next better score, and to the next worse.
    gaps: [Option<Fraction>; 2],
}

impl Standing {
    /// Leaves in `ranking` the person's group, with its ranks.
    pub fn of(
        context: &mut Context,
        scoring: &Scoring,
        ranking: &mut Ranking,
        args: &Explain,
        per: Option<&Grouping>,
    ) -> Result<Self> {
        let employees = &scoring.employees;
        let is_theirs = employees.find(context, &args.who)?.ok_or_else(|| employees.not_found(context, &args.who))?;
        let mut theirs = ranking.clone();
        theirs.keep(is_theirs);
        let group = per.map_or(Expr::text(""), |group| group.label.clone());
        let found =
            context.ask(&Query::of(theirs, [Expr::Position, group.clone(), employees.name(), employees.id()]))?;
        let (is_own, label) = (Expr::Position.is(Expr::number(found.columns[0].count(0))), found.columns[1].text(0));
        if let Some(per) = per {
            if found.rows().len() > 1 {
                let remedy = format!("Choose one with {}.", flag("--where", &format!("{}={label}", per.header)));
                return Err(problem(format!("{} is ranked in each of several groups", quoted(&args.who)), remedy));
            }
            ranking.keep(group.is(Expr::text(label)));
        }
        let name = if let Some(pseudonym) = context.pseudonym(found.columns[3].text(0), found.columns[2].text(0)) {
            pseudonym
        } else if found.columns[2].is_present(0) {
            found.columns[2].text(0).to_owned()
        } else {
            format!("Employee {}", found.columns[3].text(0))
        };
        let size = Name::new("size");
        let rank =
            ranking.rank(Rank { cut: Cut { dense: args.dense, top: None }, size: Some(size), ..scoring.rank.clone() });

        let (mut all, score) = (ranking.clone(), scoring.rounded(scoring.value.clone()));
        // Those whom only a tie-break puts ahead have no better score.
        let place = all.rank(Rank::by(scoring.rank.keys[..1].into(), scoring.rank.eligible.clone()));
        let [own_rank, own_place] =
            [&rank, &place].map(|rank| all.across("own", &[], Aggregate::Most(is_own.clone().then(rank.clone()))));
        let rows = Expr::number(all.last_position() + 1);
        let last = |test: Test, order: Expr| Aggregate::Last {
            value: test.then(score.clone()),
            order: order.or_zero() * rows.clone() + Expr::Position,
        };
        let is_better = own_place.clone().exceeds(place.clone());
        let is_goal = args.target.map_or(Test::ALWAYS, |target| {
            Test::All(vec![
                own_rank.clone().exceeds(Expr::whole(target.into())),
                !rank.clone().exceeds(Expr::whole(target.into())),
            ])
        });
        let values = all.combine(|all| {
            let own = all.add("own_score", last(is_own.clone(), place.clone()));
            let above = all.add("above", last(is_better.clone(), place.clone()));
            let below = all.add("below", last(place.clone().exceeds(own_place), rows.clone() - place.clone()));
            let goal = all.add("goal", last(Test::All(vec![is_better, is_goal]), place));
            let counts = [
                Aggregate::Most(own_rank.clone()),
                Aggregate::Most(size.into()),
                Aggregate::Count(rank.clone().is(own_rank)),
            ]
            .map(|count| all.add("number", count));
            [own.clone(), above - own.clone(), own - below, goal].into_iter().chain(counts)
        });
        let found = context
            .ask_first(
                "The person's score, the gaps to the next, the score to reach, and their rank",
                &Query::of(all, values),
            )?
            .columns;
        let place =
            found[4].is_present(0).then(|| [found[4].count(0), found[5].count(0), found[6].count(0).saturating_sub(1)]);
        let gaps = [1, 2].map(|at| found[at].number(0).map(|gap| gap.abs()));
        Ok(Self { is_own, name, rank, goal: found[3].number(0), place, score: found[0].number(0), gaps })
    }

    pub fn in_words(&self, target: Option<u32>, scoring: &Scoring) -> String {
        let Some([rank, size, level]) = self.place else {
            return format!("{} is unranked, having too few scores.", self.name);
        };
        // A gap is never shown as none.
        let shown = |number: &Fraction| {
            grouped(number.trimmed((2..9).find(|&decimals| number.rounded(decimals) != Fraction::ZERO).unwrap_or(9)))
        };
        let mut words = format!("{} ranks {} of {}", self.name, grouped(rank), grouped(size));
        words.extend((level > 0).then(|| format!(", level with {}", counted(level, "other"))));
        words.extend(self.score.iter().map(|score| format!(", with a score of {}", shown(score))));
        let gaps = self.gaps.iter().zip(["behind the next above", "ahead of the next below"]);
        let gaps: Vec<String> =
            gaps.filter_map(|(gap, side)| Some(format!("{} {side}", shown(gap.as_ref()?)))).collect();
        words.extend((!gaps.is_empty()).then(|| format!(": {}", gaps.join(", and "))));
        let column = if scoring.employees.shown.is_empty() { "The last column" } else { "The column after the points" };
        let goal = match (&self.goal, target) {
            (None, Some(target)) if rank <= target as usize => format!(" That is already rank {target} or better."),
            (None, _) if scoring.recipe.measure == Measure::Priority => String::new(),
            (None, _) => " There is no better score to reach.".into(),
            (Some(_), _) => {
                let aim = target.map_or("the next above".into(), |target| format!("rank {target}"));
                format!(" {column} is the value on that project alone that would bring them level with {aim}.")
            }
        };
        format!("{words}.{goal}")
    }
}
