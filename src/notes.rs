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

#[derive(Clone, Debug)]
struct Said {
    /// For standard error, with any advice.
    whole: Note,
    /// The fact alone, if an export may hold it.
    for_readers: Option<Note>,
    about: About,
}

/// Which rankings a note bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum About {
    Any,
    /// Not one by the sheet's own result.
    Projects,
    /// Nor one by a rule that names its columns.
    Roles,
    /// None at all.
    Layout,
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    said: Vec<Said>,
    /// What an import chose, in words that are fit to publish. Its other notes never are.
    pub choices: Vec<String>,
    /// Which tab of a workbook was read and which were not, for a report that then fails.
    pub tabs: Option<String>,
}

impl Notes {
    pub fn info(&mut self, fact: impl Into<String>) {
        self.publish(Note::Info(fact.into()));
    }

    pub fn warn(&mut self, fact: impl Into<String>) {
        self.publish(Note::Warning(fact.into()));
    }

    /// The advice follows the fact on standard error. An export's readers type no command, and get the fact alone.
    pub fn info_with_advice(&mut self, fact: &str, advice: &str) {
        self.say(Note::Info(format!("{fact} {advice}")), Some(Note::Info(fact.into())));
    }

    /// As [`Self::info_with_advice`].
    pub fn warn_with_advice(&mut self, fact: &str, advice: &str) {
        self.say(Note::Warning(format!("{fact} {advice}")), Some(Note::Warning(fact.into())));
    }

    /// For one that an export words otherwise.
    pub fn warn_and_tell_readers(&mut self, whole: String, fact: String) {
        self.say(Note::Warning(whole), Some(Note::Warning(fact)));
    }

    /// For a warning about the command line alone, or one that names someone or a value that the result may not hold.
    pub fn warn_privately(&mut self, text: impl Into<String>) {
        self.say(Note::Warning(text.into()), None);
    }

    /// For a doubt about a sheet's projects, which cannot change a ranking by its own result.
    pub fn warn_of_projects(&mut self, text: impl Into<String>) {
        self.said.push(Said { whole: Note::Warning(text.into()), for_readers: None, about: About::Projects });
    }

    /// For a doubt about which columns are projects.
    pub fn warn_of_roles(&mut self, text: impl Into<String>) {
        self.said.push(Said { whole: Note::Warning(text.into()), for_readers: None, about: About::Roles });
    }

    pub fn drop_doubts_of_roles(&mut self) {
        self.said.retain(|said| said.about != About::Roles);
    }

    pub fn drop_doubts_of_projects(&mut self) {
        self.said.retain(|said| matches!(said.about, About::Any | About::Layout));
    }

    /// Where it is not yet known what will be ranked on, they are kept, but not as warnings.
    pub fn soften_doubts_of_projects(&mut self) {
        for said in self.said.iter_mut().filter(|said| matches!(said.about, About::Projects | About::Roles)) {
            let (Note::Info(text) | Note::Warning(text)) = &said.whole;
            said.whole = Note::Info(format!("  for a ranking on the projects: {text}"));
        }
    }

    pub fn only_warnings(&self) -> Self {
        let said = self.said.iter().filter(|said| matches!(said.whole, Note::Warning(_)));
        Self { said: said.cloned().collect(), ..Self::default() }
    }

    /// For what `standings look` shows too, and that cannot change a rank.
    pub fn describe(&mut self, text: impl Into<String>) {
        self.said.push(Said { whole: Note::Info(text.into()), for_readers: None, about: About::Layout });
    }

    /// Where nothing is in doubt, an account of reading is two lines: the first note, and all others that can change a rank.
    pub fn condense(&mut self) {
        if self.said.iter().any(|said| matches!(said.whole, Note::Warning(_)) && said.about == About::Any) {
            return;
        }
        self.said.retain(|said| said.about != About::Layout);
        let infos = self.said.extract_if(.., |said| matches!(said.whole, Note::Info(_)));
        let mut infos = infos.map(|said| said.whole.to_string().trim().to_owned());
        let lines = [infos.next().unwrap_or_default(), infos.collect::<Vec<_>>().join("; ")];
        let line = |text: String| Said { whole: Note::Info(format!("  {text}")), for_readers: None, about: About::Any };
        self.said.splice(..0, lines.into_iter().filter(|text| !text.is_empty()).map(line));
    }

    pub fn put_warnings_first(&mut self) {
        self.said.sort_by_key(|said| matches!(said.whole, Note::Info(_)));
    }

    fn publish(&mut self, note: Note) {
        self.say(note.clone(), Some(note));
    }

    /// A warning is given once.
    fn say(&mut self, whole: Note, for_readers: Option<Note>) {
        if matches!(whole, Note::Info(_)) || !self.iter().any(|said| *said == whole) {
            self.said.push(Said { whole, for_readers, about: About::Any });
        }
    }

    /// Takes in the account of reading a file, which holds its path and speaks of every column.
    pub fn append_privately(&mut self, reading: Self) {
        self.said.extend(reading.said.into_iter().map(|said| Said { for_readers: None, ..said }));
    }

    /// What an export may hold.
    pub fn published(&self) -> Self {
        let mut published = Self { choices: self.choices.clone(), ..Self::default() };
        self.said.iter().filter_map(|said| said.for_readers.clone()).for_each(|note| published.publish(note));
        published
    }

    pub fn append(&mut self, later: Self) {
        self.said.extend(later.said);
        self.choices.extend(later.choices);
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.said.iter_mut().map(|Said { whole: Note::Info(text) | Note::Warning(text), .. }| text)
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|note| if let Note::Warning(text) = note { Some(text.as_str()) } else { None })
    }

    pub fn infos(&self) -> impl Iterator<Item = &str> {
        self.iter().filter_map(|note| if let Note::Info(text) = note { Some(text.as_str()) } else { None })
    }

    pub fn iter(&self) -> impl Iterator<Item = &Note> {
        self.said.iter().map(|said| &said.whole)
    }
}
