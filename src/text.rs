//! Comparing users' text, and putting it safely into messages.

use std::borrow::Cow;
use std::fmt::Display;

use unicode_normalization::UnicodeNormalization;

/// The form in which two spellings of one label are equal: case, spacing and width ignored.
pub fn fold(text: &str) -> String {
    single_spaced(&if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        text.nfkc().collect::<String>().to_lowercase()
    })
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Lower-case ASCII words with single spaces: accents and punctuation ignored too.
pub fn plain_words(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu_cow(text, " ");
    let mut plain = String::with_capacity(ascii.len());
    for word in ascii.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()) {
        if !plain.is_empty() {
            plain.push(' ');
        }
        plain.push_str(word);
    }
    plain.make_ascii_lowercase();
    plain
}

/// Whether a terminal would obey this character: a control, or an override of writing direction.
pub fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text with such characters spelled out, as `\n` or `\u{1b}`.
pub fn visible(text: &str) -> Cow<'_, str> {
    visible_except(text, &[])
}

pub fn visible_except<'a>(text: &'a str, kept: &[char]) -> Cow<'a, str> {
    let hidden = |c: char| is_command(c) && !kept.contains(&c);
    if !text.contains(hidden) {
        return text.into();
    }
    let spell = |c: char| if hidden(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(spell).collect()
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn shortened(text: &str, most: usize) -> Cow<'_, str> {
    match text.char_indices().nth(most) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

/// Users' text as it stands in a message.
pub fn quoted(text: &str) -> String {
    format!("\"{}\"", visible(&shortened(text, 80)))
}

/// `a, b, c`, or `a, b and 7 more` past `most` items.
pub fn listed<T: Display>(items: impl IntoIterator<Item = T>, most: usize) -> String {
    let mut items = items.into_iter();
    let shown = joined(items.by_ref().take(most), ", ");
    match items.count() {
        0 => shown,
        more => format!("{shown} and {} more", grouped(more)),
    }
}

pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// `1 row`, `1,200 rows`, `2 countries`.
pub fn counted(count: usize, noun: &str) -> String {
    let consonant_and_y = noun.strip_suffix('y').filter(|stem| !stem.ends_with(['a', 'e', 'o', 'u']));
    match (count, consonant_and_y) {
        (1, _) => format!("1 {noun}"),
        (_, Some(stem)) => format!("{} {stem}ies", grouped(count)),
        _ if ["ch", "sh", "x"].iter().any(|end| noun.ends_with(end)) => format!("{} {noun}es", grouped(count)),
        _ => format!("{} {noun}s", grouped(count)),
    }
}

/// A plainly written number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    let mut at = text.find('.').unwrap_or(text.len());
    while at > first_digit + 3 {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

/// What to say after an unknown name: the nearest of the `choices`, or else what they are.
pub fn suggestion<'a>(unknown: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    let unknown = fold(&shortened(unknown, 200));
    let likeness = |choice: &str| strsim::jaro_winkler(&unknown, &fold(&shortened(choice, 200)));
    let scored = choices.iter().rev().map(|choice| (likeness(choice), choice));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness > 0.75 => format!("Did you mean {}?", quoted(nearest)),
        Some(_) => format!("Choose from {}.", listed(choices.iter().map(|c| quoted(c)), 12)),
        None => "There are none to choose from.".into(),
    }
}

/// A spreadsheet's name for a column counted from 0: A, B, … AA.
pub fn column_letters(index: usize) -> String {
    let last = char::from(b'A' + (index % 26) as u8);
    match index / 26 {
        0 => last.to_string(),
        rest => format!("{}{last}", column_letters(rest - 1)),
    }
}

/// The names in order, with a number after any that repeats an earlier one in some letter case.
pub fn made_distinct<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut taken = std::collections::HashSet::new();
    let distinct = |name: &str| {
        let (mut candidate, mut copy) = (name.to_owned(), 1);
        while !taken.insert(candidate.to_lowercase()) {
            copy += 1;
            candidate = format!("{name} ({copy})");
        }
        candidate
    };
    names.into_iter().map(distinct).collect()
}

/// An option as it would be typed in a shell.
pub fn flag(name: &str, value: &str) -> String {
    let is_plain = value.chars().all(|c| c.is_alphanumeric() || "=._-".contains(c));
    match (is_plain, value.contains(['$', '`', '"', '\\', '!'])) {
        (true, _) => format!("{name} {value}"),
        (false, false) => format!("{name} \"{value}\""),
        (false, true) => format!("{name} '{}'", value.replace('\'', "'\\''")),
    }
}
