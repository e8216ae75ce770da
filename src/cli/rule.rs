//! `standings rule`.

use std::path::Path;

use itertools::Itertools;

use super::report::OnData;
use crate::error::Result;
use crate::reports::rule::RuleInForce;

/// A report's options that have no bearing on a rule file.
const IDLE: [&str; 10] = [
    "format",
    "raw_text",
    "output_delimiter",
    "output_decimal",
    "show_sql",
    "engine",
    "caption",
    "show",
    "highlight",
    "anonymise",
];

#[derive(clap::Args)]
#[command(mut_args(|arg| if IDLE.contains(&arg.get_id().as_str()) { arg.hide(true) } else { arg }))]
pub struct Rule {
    #[command(flatten)]
    data: OnData<RuleInForce>,
}

impl Rule {
    pub fn run(mut self, db: &Path) -> Result<()> {
        let output = self.data.common.output.clone();
        let destination = output.for_script(db)?;
        let table = self.data.table(db, &destination)?;
        let lines = &table.columns[0];
        let heading = "# A rule for standings. Edit it, and give it to a report with --rule FILE.toml.".to_owned();
        let settings = self.data.common.settings().into_iter().map(|setting| setting.line());
        let text = [heading]
            .into_iter()
            .chain(settings)
            .chain(lines.iter().map(|line| lines.plain(line).into_owned()))
            .join("\n");
        destination.write_text(&(text + "\n"))
    }
}
