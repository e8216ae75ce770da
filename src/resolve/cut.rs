//! `--top` and `--dense`.

use crate::query::spec::{Cut, Top};

#[derive(clap::Args, Clone, Debug)]
pub struct CutArgs {
    /// Keep every row of rank N or better, so that no tie is cut
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    top: Option<u32>,
    /// Rank 1, 2, 2, 3 and not 1, 2, 2, 4
    #[arg(long)]
    dense: bool,
}

impl CutArgs {
    pub fn cut(&self) -> Cut {
        Cut { dense: self.dense, top: self.top.map(Top::Rank) }
    }

    /// The end of a rule's sentence.
    pub fn words(&self) -> String {
        let top = self.top.map(|top| format!("; down to rank {top}")).unwrap_or_default();
        format!("ties share a rank{}{top}.", if self.dense { " and skip none" } else { "" })
    }
}
