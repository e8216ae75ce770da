//! Who reads a result.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Audience {
    #[default]
    Programs,
    /// People, who may sort and add up its columns: it has all that programs get.
    Spreadsheet,
    /// People at a terminal, who may type what they see as an option's value.
    Terminal,
    /// People who read a page or a picture, and never saw the command line.
    Readers,
}

impl Audience {
    /// Whether the result is only read, and never computed with.
    pub fn only_reads(self) -> bool {
        matches!(self, Self::Terminal | Self::Readers)
    }
}
