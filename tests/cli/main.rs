//! Drives the real binary, with real SQLite, in scratch folders.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking, in its helpers too")]

mod batches;
mod charts;
mod columns;
mod compare;
mod damage;
mod datasets;
mod defend;
mod docs;
mod export;
mod file_kinds;
mod identity;
mod import_medals;
mod import_scores;
mod import_sizes;
mod import_workbooks;
mod judge;
mod leaderboard;
mod least_productive;
mod limits;
mod medal_reports;
mod oracle;
mod oracle_games;
mod oracle_rules;
mod own_rule;
mod properties_games;
mod properties_medals;
mod properties_reading;
mod properties_rules;
mod properties_scores;
mod publish;
mod rank_range;
mod render;
mod repeats;
mod rule_cases;
mod rules;
mod safety;
mod show_sql;
mod sql;
mod stored_files;
mod support;
mod values;
