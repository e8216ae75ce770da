//! What a command has to say beside its result.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Note {
    /// What was understood or done.
    Info(String),
    /// Something that may change the answer.
    Warning(String),
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Info(text) => out.write_str(text),
            Self::Warning(text) => write!(out, "warning: {text}"),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Notes(Vec<Note>);

impl Notes {
    pub fn info(&mut self, text: impl Into<String>) {
        self.0.push(Note::Info(text.into()));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        let warning = Note::Warning(text.into());
        if !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|note| if let Note::Warning(text) = note { Some(text.as_str()) } else { None })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Note> {
        self.0.iter()
    }
}
