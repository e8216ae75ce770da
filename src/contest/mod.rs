//! Who competes: the rows that pass `--where`, their groups and periods, and the people or countries that they are.

pub mod columns;
mod conditions;
mod context;
mod countries;
mod cut;
mod datasets;
mod employees;
mod field;
mod groups;
pub mod ordered;
mod periods;
mod projects;
mod repeats;
mod shown;
mod who;

pub use conditions::{Condition, Sign};
pub use context::{Context, FindProjects, Inputs, Provenance, Terms};
pub use countries::{
    Countries, CountryArgs, Method, MethodArgs, Size, SizeArgs, SizeSource, SizeTable, Valuation, ZeroPopulation,
};
pub use cut::{CutArgs, parse_top};
pub use datasets::choose;
pub use employees::{Employees, Entry, Missing, MissingArg, OwnRows, Read};
pub use field::{Field, in_words as label_in_words};
pub use groups::{Grouping, Per, PerArg, respellings};
pub use periods::Periods;
pub use projects::{Projects, in_words};
pub use shown::Shown;
