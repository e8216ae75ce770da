//! Finds people's names in other text, whatever the order, case and punctuation of their words.

use std::collections::HashSet;

use itertools::Itertools;

use crate::text::fold;

const MOST_WORDS: usize = 5;

#[derive(Default)]
pub struct Names {
    /// Each one's words, sorted.
    whole: HashSet<Vec<String>>,
    words: HashSet<String>,
}

fn words(text: &str) -> Vec<String> {
    fold(text).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

impl Names {
    pub fn add(&mut self, name: &str) {
        let own = words(name).into_iter().sorted().collect_vec();
        self.words.extend(own.iter().filter(|word| word.len() > 2 && word.chars().all(char::is_alphabetic)).cloned());
        self.whole.extend(Some(own).filter(|own| !own.is_empty()));
    }

    pub fn is_one(&self, text: &str) -> bool {
        self.whole.contains(&words(text).into_iter().sorted().collect_vec())
    }

    /// Whether a text holds someone's whole name. A lone letter or number is too common to be one.
    pub fn is_in(&self, text: &str) -> bool {
        let all = words(text);
        let is_telling = |run: &&[String]| run.concat().len() > 1 && run.concat().contains(char::is_alphabetic);
        let mut runs = (1..=MOST_WORDS).flat_map(|length| all.windows(length)).filter(is_telling);
        runs.any(|run| self.whole.contains(&run.iter().cloned().sorted().collect_vec()))
    }

    /// The same, or a first name or a surname alone.
    pub fn is_partly_in(&self, text: &str) -> bool {
        self.is_in(text) || words(text).iter().any(|word| self.words.contains(word))
    }
}

/// Puts `stand_in` for each `secret` that is no part of a longer word.
pub fn replaced(text: &str, secret: &str, stand_in: &str) -> String {
    let (mut kept, mut done) = (String::new(), 0);
    for (at, _) in text.match_indices(secret) {
        let end = at + secret.len();
        if !text[..at].ends_with(char::is_alphanumeric) && !text[end..].starts_with(char::is_alphanumeric) {
            kept.extend([&text[done..at], stand_in]);
            done = end;
        }
    }
    kept + &text[done..]
}
