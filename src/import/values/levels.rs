//! `--levels`: words or letters that stand for scores.

use std::str::FromStr;

use super::Numeral;
use crate::number::Decimal;
use crate::text::fold;

#[derive(Clone, Debug, PartialEq)]
pub struct Levels(Vec<(String, Decimal)>);

impl FromStr for Levels {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let level = |pair: &str| {
            let (word, score) = pair.rsplit_once('=')?;
            Some((fold(word), Numeral::parse(score.trim())?.point?))
        };
        text.split(',')
            .map(level)
            .collect::<Option<_>>()
            .map(Self)
            .ok_or("write it as WORD=NUMBER,…, such as Below=1,Meets=2")
    }
}

impl Levels {
    /// In any letter case.
    pub fn score(&self, text: &str) -> Option<Decimal> {
        let text = fold(text);
        self.0.iter().find(|(word, _)| *word == text).map(|(_, score)| *score)
    }
}
