//! Tables from files, as the library takes them.

mod dialect;
mod fill;
mod format;
mod header;
mod layout;
mod npy;
mod number;
mod parquet;
mod records;
mod request;
mod rows;
mod source;
mod stream;
mod times;
mod top;
mod typing;
mod xlsx;

pub use dialect::{Command, Saved};
pub use fill::File;
pub use format::{Decimal, EmptyRows, Format, Header, Quotes};
pub use request::Request;
pub use source::read;
pub use stream::{Stream, column_place};
