//! What each column is for, judged by its header and a sample of its cells. Each kind of file has its own rules.

mod codes;
pub mod countries;
pub mod doubts;
mod evidence;
mod exports;
mod headers;
mod league;
pub mod maximums;
pub mod medals;
pub mod misfit;
mod patterns;
mod people;
mod profile;
mod results;
mod roles;
pub mod scores;
mod series;
pub mod sizes;
mod verdict;

pub use profile::Profile;
pub use roles::{Roles, roles_of};
