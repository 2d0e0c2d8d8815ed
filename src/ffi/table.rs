//! The caller's tables of typed columns.

use super::choices::choose;
use super::matrix::{samedist_matrix, samedist_row_major};
use super::pointer::{slice, slice_mut, text};
use super::refusal::Caller;
use super::sized;
use super::status::{samedist_error, samedist_status};
use crate::runtime::buffer::{reserved, try_collected};
use crate::table::{Field, Kind, Refusal, Table, Typed};
use crate::{Error, ErrorKind, Result, limits};
use alloc::{string::String, vec::Vec};
use core::ffi::c_char;
use core::ptr::null;

/// What a column holds.
#[allow(dead_code, reason = "it only names the integers that C passes")]
#[repr(C)]
pub enum samedist_kind {
    SAMEDIST_KIND_NUMBERS = 0,
    /// Categories. A cell is the index of its label, from 0.
    SAMEDIST_KIND_LABELS = 1,
    /// Dates or timestamps, as seconds since 1970.
    SAMEDIST_KIND_TIMES = 2,
    /// Lengths of time, in seconds.
    SAMEDIST_KIND_DURATIONS = 3,
    /// Readings of a clock, as seconds since midnight.
    SAMEDIST_KIND_TIMES_OF_DAY = 4,
    /// Lists or the like, whose type is named as the unit. It is an error to use the column.
    SAMEDIST_KIND_UNREADABLE = 5,
}

/// In the order of `samedist_kind`.
pub(super) const KINDS: [Kind; 6] =
    [Kind::Numbers, Kind::Labels, Kind::Times, Kind::Durations, Kind::TimesOfDay, Kind::Unreadable];

/// A typed column. It may grow at its end, so every list of them comes with the size of one.
#[repr(C)]
pub struct samedist_field {
    /// Its name, or NULL. Names count only if they tell every column of a table apart.
    pub name: *const c_char,
    /// The unit of its numbers, or NULL. Matched columns may not have different ones.
    pub unit: *const c_char,
    /// For categories, their labels in any order. One that is NULL or blank is a missing cell.
    pub labels: *const *const c_char,
    /// The length of `labels`.
    pub label_count: usize,
    /// A cell for each row, where NaN is missing. NULL if the field only describes a column.
    pub values: *const f64,
    /// A `samedist_kind`.
    pub kind: u32,
}

/// Columns of one length. Start it as `{.size = sizeof table}`.
#[repr(C)]
pub struct samedist_table {
    /// The struct's size in bytes.
    pub size: usize,
    /// What reports and errors call it.
    pub source: *const c_char,
    /// The number of rows.
    pub rows: usize,
    /// The columns.
    pub fields: *const samedist_field,
    /// The length of `fields`.
    pub field_count: usize,
    /// `sizeof(samedist_field)`.
    pub field_size: usize,
    /// If it has data, all the cells, which are then not copied unless columns must be moved or
    /// coded. `rows` and the fields' `values` are then not read, and there need be no fields.
    pub cells: samedist_matrix,
}

/// A text that may be NULL.
unsafe fn owned(name: &'static str, pointer: *const c_char) -> Result<String> {
    // SAFETY: the caller lends the text.
    Ok(if pointer.is_null() { "" } else { unsafe { text(name, pointer) }? }.into())
}

/// Each field with its `values`, which are not read here.
unsafe fn read_fields(
    first: *const samedist_field,
    count: usize,
    size: usize,
) -> Result<Vec<(Field, *const f64)>> {
    let past = |count, limit| {
        Error::new(ErrorKind::Limit, "there are {}, and the limit is {}").with([count, limit])
    };
    // An independence test describes two tables.
    if count > 2 * limits::COLUMNS {
        return Err(past(count, 2 * limits::COLUMNS).about("fields"));
    }
    // SAFETY: the caller lends the fields, and all that they point to.
    unsafe {
        let mut fields = reserved(count)?;
        for given in sized::items("fields", first, count, size)? {
            if given.label_count > limits::CATEGORIES {
                return Err(past(given.label_count, limits::CATEGORIES).about("labels"));
            }
            let mut field =
                Field::new(&owned("name", given.name)?, choose("kind", given.kind, KINDS)?);
            let labels = slice("labels", given.labels, given.label_count)?;
            field.labels = try_collected(labels.iter().map(|&label| owned("labels", label)))?;
            field.unit = owned("unit", given.unit)?;
            fields.push((field, given.values));
        }
        Ok(fields)
    }
}

/// # Safety
/// `table` follows the header's rules, and its `cells` stay valid while the table is used.
pub(super) unsafe fn read_table<'a>(
    table: *const samedist_table,
    first: usize,
) -> core::result::Result<Table<'a>, Refusal> {
    let blank = samedist_table {
        size: 0,
        source: null(),
        rows: 0,
        fields: null(),
        field_count: 0,
        field_size: 0,
        cells: samedist_row_major(null(), 0, 0),
    };
    // SAFETY: the caller's promise.
    unsafe {
        sized::stated_size("table", table)?;
        let given = sized::read("table", table, blank)?;
        let (source, fields) = (
            text("source", given.source)?,
            read_fields(given.fields, given.field_count, given.field_size)?,
        );
        if !given.cells.data.is_null() || given.cells.columns > 0 {
            let fields = fields.into_iter().map(|field| field.0).collect();
            return Table::from_sample(source, first, fields, given.cells.sample("cells")?);
        }
        let with_cells = |(field, values): (Field, _)| {
            let rows = if field.kind == Kind::Unreadable { 0 } else { given.rows };
            Ok((field, slice("values", values, rows)?))
        };
        Table::from_columns(source, first, try_collected(fields.into_iter().map(with_cells))?)
    }
}

/// Reads new rows as known columns: those of a frame that a witness or a monitor was fitted on.
/// They are matched by name if both sides have names, and otherwise by position. Other columns are
/// passed over, and a label that was never seen becomes -1.
///
/// Writes `count` numbers for each row to `cells`, row after row, and to `positions`, unless it is
/// NULL, the column of the table, from 0, that stands for each field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_table_conform(
    table: *const samedist_table,
    fields: *const samedist_field,
    count: usize,
    field_size: usize,
    cells: *mut f64,
    positions: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        Caller::new(error).guard(|caller| {
            let fields = Vec::from_iter(
                read_fields(fields, count, field_size)?.into_iter().map(|field| field.0),
            );
            let table = read_table(table, caller.first)?.conform(&fields, &Typed)?;
            let (sample, cells) =
                (table.sample(), slice_mut("cells", cells, table.rows().saturating_mul(count))?);
            cells
                .chunks_mut(count.max(1))
                .enumerate()
                .for_each(|(row, to)| sample.read_row(row, to));
            if !positions.is_null() {
                slice_mut("positions", positions, count)?.copy_from_slice(table.positions());
            }
            Ok(())
        })
    }
}

/// Writes a number for each row's label in a table of one column, for the options' `clusters` or `pairs`.
/// Labels that differ in letter case are different.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_clusters(
    one_column: *const samedist_table,
    clusters: *mut u64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        Caller::new(error).guard(|caller| {
            let mut table = read_table(one_column, caller.first)?;
            if table.width() != 1 {
                return Err(table.refusal(ErrorKind::Shape, None, None, "it must be one column"));
            }
            let numbers = table.take_labels(0, None, &Typed)?;
            slice_mut("clusters", clusters, numbers.len())?.copy_from_slice(&numbers);
            Ok(())
        })
    }
}
