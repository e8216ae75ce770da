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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Reach {
    /// Standard error alone.
    Author,
    Readers,
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    said: Vec<(Note, Reach)>,
    /// What an import chose, in words that are fit to publish. Its other notes never are.
    pub choices: Vec<String>,
}

impl Notes {
    pub fn info(&mut self, text: impl Into<String>) {
        self.said.push((Note::Info(text.into()), Reach::Readers));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.warn_once(text.into(), Reach::Readers);
    }

    /// For a warning that names someone, or a value, that the result may not hold.
    pub fn warn_privately(&mut self, text: impl Into<String>) {
        self.warn_once(text.into(), Reach::Author);
    }

    fn warn_once(&mut self, text: String, reach: Reach) {
        let warning = Note::Warning(text);
        if !self.iter().any(|said| *said == warning) {
            self.said.push((warning, reach));
        }
    }

    /// Takes in the account of reading a file, which holds its path and speaks of every column.
    pub fn append_privately(&mut self, reading: Self) {
        self.said.extend(reading.said.into_iter().map(|(note, _)| (note, Reach::Author)));
    }

    /// Those that an export may hold.
    pub fn published(mut self) -> Self {
        self.said.retain(|(_, reach)| *reach == Reach::Readers);
        self
    }

    pub fn append(&mut self, later: Self) {
        self.said.extend(later.said);
        self.choices.extend(later.choices);
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|note| if let Note::Warning(text) = note { Some(text.as_str()) } else { None })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Note> {
        self.said.iter().map(|(note, _)| note)
    }
}
