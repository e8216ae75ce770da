//! The user's own words above and below a result.

use crate::table::Table;

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Publishing")]
pub struct Labels {
    /// A title above the result, in formats for people
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// A line below the result, such as its source
    #[arg(long, value_name = "TEXT")]
    caption: Option<String>,
}

impl Labels {
    pub fn put_on(&self, table: Table) -> Table {
        Table { given_title: self.title.clone(), caption: self.caption.clone(), ..table }
    }
}
