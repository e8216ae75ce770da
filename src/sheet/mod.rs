//! A CSV file or a workbook, as rows of cells that know their position.

mod delimited;
mod delimiter;
mod dialect;
mod limits;
mod lines;
mod number_format;
mod open;
mod origin;
mod percent_cells;
mod quotes;
mod records;
mod row;
mod workbook;

pub use dialect::{Dialect, decoded};
pub use limits::MAX_ROWS;
pub use open::Sheet;
pub use origin::{Form, Origin};
pub use row::Row;
pub use workbook::tab_names;
