//! What a file is read for, and the limits that it must keep.

use super::format::Format;
use anyhow::{Context, Result, ensure};
use samedist::limits::{COLUMNS, ROWS};

/// What a table is read for.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// How the file is written.
    pub format: &'a Format,
    /// Columns whose cells are labels, even where they look like numbers.
    pub labels: &'a [String],
    /// Columns that were asked for by name, whose dates must be kept.
    pub wanted: &'a [String],
    /// The sheet of a workbook, by name or by number from 1.
    pub sheet: Option<&'a str>,
    /// Bytes that the cells may take.
    pub memory_limit: u64,
}

/// Makes room for more items, or says that there is none.
pub(super) fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    items.try_reserve(more).ok().context("there is not enough memory to hold the table")
}

pub(super) fn check_size(rows: u64, columns: u64, word_bytes: u64, request: Request) -> Result<()> {
    ensure!(columns <= COLUMNS as u64, "there are {columns} columns, and the limit is {COLUMNS}");
    ensure!(rows <= ROWS as u64, "there are more than {ROWS} rows, which is the limit");
    let (bytes, limit) = (rows * (8 * columns + 4) + word_bytes, request.memory_limit);
    ensure!(bytes <= limit, "the table takes more than {limit} bytes; raise --memory-limit");
    Ok(())
}

pub(super) fn check_unpacked(bytes: u64, limit: u64) -> Result<()> {
    ensure!(bytes <= limit, "the file unpacks to more than {limit} bytes; raise --memory-limit");
    Ok(())
}

pub(super) fn unread(name: &str) -> anyhow::Error {
    anyhow::anyhow!(
        "this is {name}, not a text table or another format that samedist reads; unpack it, or export it as CSV in UTF-8, Parquet, xlsx or .npy"
    )
}
