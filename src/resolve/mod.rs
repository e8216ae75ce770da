//! Turns what the user typed into the parts of a ranking: who competes, on what, and by which rule.

mod columns;
mod conditions;
mod contest;
mod context;
mod countries;
mod cut;
mod datasets;
mod employees;
mod groups;
mod ordered;
mod periods;
mod presentation;
mod projects;
mod repeats;
mod rule;
mod shown;
mod who;

pub use conditions::Condition;
pub use contest::{Contest, ContestArgs, Entrants};
pub use context::{Audience, Context, FindProjects, Inputs};
pub use countries::{
    Countries, CountryArgs, Method, MethodArgs, Size, SizeArgs, SizeSource, SizeTable, Valuation, ZeroPopulation,
};
pub use cut::{CutArgs, parse_top};
pub use datasets::choose;
pub use employees::{Employees, Entry, Missing, MissingArg};
pub use groups::{Grouping, Per, PerArg, respellings};
pub use periods::Periods;
pub use presentation::{Presentation, PresentationArgs};
pub use projects::{Projects, in_words};
pub use rule::{DirectionArg, Measure, MeasureArg, Recipe, RuleArgs, Scoring};
pub use shown::Shown;
