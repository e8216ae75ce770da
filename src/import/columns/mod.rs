//! What each column is for, judged by its header and a sample of its cells. Each kind of file has its own rules.

mod codes;
pub mod countries;
pub mod doubts;
mod evidence;
mod exports;
mod headers;
pub mod maximums;
pub mod medals;
pub mod misfit;
mod patterns;
mod people;
mod profile;
mod result;
mod roles;
pub mod scores;
mod series;
pub mod sizes;
mod verdict;

pub use headers::says_score;
pub use profile::Profile;
pub use result::{Proof, Says, says};
pub use roles::{Roles, roles_of};
pub use series::Series;
