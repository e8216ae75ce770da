//! What each column is for, judged by its header and a sample of its cells. Each kind of file has its own rules.

pub mod countries;
pub mod maximums;
pub mod medals;
mod profile;
mod roles;
pub mod scores;
pub mod sizes;

pub use profile::Profile;
pub use roles::{Roles, roles_of};
