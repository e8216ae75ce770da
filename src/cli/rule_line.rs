//! Splits a line of a rule file. A shell's quotes work, but a value needs none: `Men's` and `EU\North` are as typed.

/// Which `#` at the start of a word starts a comment.
#[derive(Clone, Copy)]
pub enum Hash {
    AnyStartsAComment,
    UnlessBeforeADigit,
    OnlyALoneOne,
}

/// Each flag, and each value with the spaces in it.
pub fn words(line: &str, hash: Hash) -> Vec<String> {
    let (mut joined, mut after_flag, mut rest) = (Vec::<String>::new(), true, line.trim_start());
    while !rest.is_empty() && !is_a_comment(rest, if joined.is_empty() { Hash::AnyStartsAComment } else { hash }) {
        let (word, after) = first_word(rest);
        let is_flag = word.starts_with("--");
        match joined.last_mut() {
            Some(value) if !is_flag && !after_flag => *value += &format!(" {word}"),
            _ => joined.push(word.clone()),
        }
        (after_flag, rest) = (is_flag && !word.contains('='), after.trim_start());
    }
    joined
}

fn is_a_comment(text: &str, hash: Hash) -> bool {
    text.strip_prefix('#').is_some_and(|after| match hash {
        Hash::AnyStartsAComment => true,
        Hash::UnlessBeforeADigit => !after.starts_with(|c: char| c.is_ascii_digit()),
        Hash::OnlyALoneOne => !after.starts_with(char::is_alphanumeric),
    })
}

/// Without its quotes, and what follows it.
fn first_word(text: &str) -> (String, &str) {
    let (mut word, mut rest) = (String::new(), text.chars());
    let mut before = ' ';
    while let Some(c) = rest.next().filter(|c| !c.is_whitespace()) {
        let is_an_apostrophe = c == '\'' && before.is_alphanumeric();
        match c {
            '\\' if rest.as_str().starts_with([' ', '\'', '"', '#', '\\', '$', '!', '<', '>', '(', ')', '&']) => {
                word.extend(rest.next())
            }
            '\'' | '"' if !is_an_apostrophe && let Some((inside, after)) = in_quotes(rest.as_str(), c) => {
                word += &inside;
                rest = after.chars();
            }
            _ => word.push(c),
        }
        before = c;
    }
    (word, rest.as_str())
}

/// The text up to the closing quote, if there is one, and what follows that.
fn in_quotes(text: &str, quote: char) -> Option<(String, &str)> {
    let (mut inside, mut rest) = (String::new(), text.chars());
    loop {
        match rest.next()? {
            c if c == quote => return Some((inside, rest.as_str())),
            '\\' if quote == '"' && rest.as_str().starts_with(['"', '\\', '$', '`']) => inside.extend(rest.next()),
            c => inside.push(c),
        }
    }
}
