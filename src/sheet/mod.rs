//! A CSV file or a workbook, as rows of cells that know their position.

mod delimited;
mod delimiter;
mod dialect;
mod file_kind;
mod limits;
mod lines;
mod open;
mod origin;
mod quotes;
mod records;
mod row;
mod transpose;
mod workbook;

pub use dialect::{Dialect, decoded};
pub use limits::MAX_ROWS;
pub use open::Sheet;
pub use origin::{Form, Origin};
pub use row::Row;
pub use workbook::tab_names;
