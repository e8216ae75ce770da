//! What is concluded about a column of numbers: whether it holds scores, why not, and how surely.

/// Why a column is no project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Result,
    Part,
    Maximum,
    Target,
    Position,
    RowNumber,
    Identifier,
    Time,
    Age,
    Weight,
    Code,
    Judge,
    Label,
}

impl Reason {
    pub fn words(self) -> &'static str {
        match self {
            Self::Result => "results of other columns",
            Self::Part => "parts of the score",
            Self::Maximum => "maximums",
            Self::Target => "targets",
            Self::Position => "positions",
            Self::RowNumber => "row numbers",
            Self::Identifier => "IDs or phone numbers",
            Self::Time => "dates or times",
            Self::Age => "ages",
            Self::Weight => "weights or credits",
            Self::Code => "flags or codes",
            Self::Judge => "who gave the scores",
            Self::Label => "labels",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Score,
    /// Read as scores, with a warning.
    DoubtfulScore(Reason),
    /// Set aside, with a warning.
    Likely(Reason),
    Certain(Reason),
}

impl Verdict {
    pub fn aside(reason: Reason, is_sure: bool) -> Self {
        if is_sure { Self::Certain(reason) } else { Self::Likely(reason) }
    }

    pub fn reason_aside(self) -> Option<Reason> {
        match self {
            Self::Score | Self::DoubtfulScore(_) => None,
            Self::Likely(reason) | Self::Certain(reason) => Some(reason),
        }
    }

    pub fn is_score(self) -> bool {
        self.reason_aside().is_none()
    }
}
