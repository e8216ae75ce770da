//! `--levels`: words or letters that stand for scores.

use std::str::FromStr;

use itertools::Itertools;

use super::Numeral;
use crate::number::Decimal;
use crate::text::fold;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Levels(Vec<(String, Decimal)>);

impl FromStr for Levels {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let level = |pair: &str| {
            let (word, score) = pair.rsplit_once('=')?;
            Some((fold(word), Numeral::parse(score.trim())?.point?)).filter(|(word, _)| !word.is_empty())
        };
        let levels: Option<Vec<_>> = text.split(',').map(level).collect();
        let levels = Self(levels.ok_or("write it as WORD=NUMBER,…, such as Below=1,Meets=2")?);
        let is_consistent = levels.0.iter().all(|(word, score)| levels.score(word) == Some(*score));
        if is_consistent { Ok(levels) } else { Err("give each word one number") }
    }
}

impl Levels {
    pub fn of(levels: impl IntoIterator<Item = (String, Decimal)>) -> Self {
        Self(levels.into_iter().map(|(word, score)| (fold(&word), score)).collect())
    }

    /// With these words too, numbered from 1.
    pub fn and(mut self, words: impl Iterator<Item = String>) -> Self {
        self.0.extend(words.map(|word| fold(&word)).unique().zip((1..).map(Decimal::whole)));
        self
    }

    /// The list as `--levels` takes it.
    pub fn pairs(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(word, score)| format!("{word}={score}"))
    }

    /// In any letter case.
    pub fn score(&self, text: &str) -> Option<Decimal> {
        let text = fold(text);
        self.0.iter().find(|(word, _)| *word == text).map(|(_, score)| *score)
    }
}
