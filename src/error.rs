//! Failures as users read them, and the kinds that have an exit status of their own.

use std::cell::Cell;
use std::fmt::{self, Display};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

pub use anyhow::{Error, Result};

/// What is wrong, and under it what to do.
pub fn problem(what: impl Display, remedy: impl Display) -> Error {
    anyhow::anyhow!("{what}\n  {remedy}")
}

/// A problem with a place in a file.
pub fn problem_at(place: impl Display, what: impl Display, remedy: impl Display) -> Error {
    problem(format_args!("{place}: {what}"), remedy)
}

/// Adds a line to a problem. A failure of the database, or one with its own exit status, stays as it is.
pub fn with_remark(error: Error, remark: &str) -> Error {
    if error.is::<Special>() || error.is::<rusqlite::Error>() { error } else { problem(format!("{error:#}"), remark) }
}

pub fn wrong_usage(what: impl Display) -> Error {
    Special::WrongUsage(what.to_string()).into()
}

#[derive(Debug)]
pub enum Special {
    WrongUsage(String),
    /// The engines disagree; the text is the reproducer.
    Mismatch(String),
    /// An audit has printed at least one.
    Findings,
}

impl Display for Special {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongUsage(text) | Self::Mismatch(text) => out.write_str(text),
            Self::Findings => out.write_str("the audit has findings"),
        }
    }
}

impl std::error::Error for Special {}

/// A thread's result. Its panic, which is a fault of ours and no failure to word, goes on here.
pub fn finished<T>(thread: std::thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| panic::resume_unwind(panic))
}

/// For a call into a library that panics where it should fail. `None` if it did, of which nothing is printed.
pub fn without_panic<T>(call: impl FnOnce() -> T) -> Option<T> {
    thread_local! {
        static IS_QUIET: Cell<bool> = const { Cell::new(false) };
    }
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_QUIET.get() {
                report(panic);
            }
        }));
    });
    IS_QUIET.set(true);
    let outcome = panic::catch_unwind(AssertUnwindSafe(call));
    IS_QUIET.set(false);
    outcome.ok()
}
