//! Spells out the characters that a terminal would obey.

use std::borrow::Cow;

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
