//! Users' text: how it is compared, made safe to print, and put into sentences.

mod matching;
mod phrases;
mod visible;

pub use matching::{fold, fold_case, made_distinct, plain_words, single_spaced};
pub use phrases::{
    capitalised, column_letters, counted, flag, grouped, joined, listed, quoted, shell_word, shortened, suggestion,
};
pub use visible::{is_command, visible, visible_except};
