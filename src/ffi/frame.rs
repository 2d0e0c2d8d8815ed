//! Tables made ready for a test: a caller-owned struct that points into the core's own frame.

use super::choices::choose;
use super::columns::samedist_column;
use super::findings::Wording;
use super::matrix::samedist_matrix;
use super::options::{read_options, samedist_bounds, samedist_options};
use super::pointer::{free_handle, into_handle, reference, slice};
use super::refusal::Caller;
use super::settings::take_choice;
use super::sized;
use super::status::{samedist_error, samedist_status};
use super::table::{KINDS, read_table, samedist_field, samedist_table};
use crate::runtime::buffer::{collected, push, try_collected};
use crate::table::{Field, Frame, Table, Typed};
use crate::{Error, ErrorKind, Result};
use alloc::vec::Vec;
use core::ffi::c_char;
use core::ptr::null;

/// How the tables of a frame go together.
#[allow(dead_code, reason = "it only names the integers that C passes")]
#[repr(C)]
pub enum samedist_arrangement {
    /// One table, samples with the same columns, or the groups of one table that `by` names.
    SAMEDIST_STACKED = 0,
    /// Two variables whose rows pair up.
    SAMEDIST_SIDE_BY_SIDE = 1,
}

/// One table of a frame.
#[repr(C)]
pub struct samedist_sample {
    /// The numbers that a test sees.
    pub cells: samedist_matrix,
    /// The table's source or, with `by`, the group's label.
    pub name: *const c_char,
    /// Each row's number in the caller's table, from the error's `first_index`. NULL without `by`.
    pub row_numbers: *const usize,
}

/// A column that was left out without being asked to be.
#[repr(C)]
pub struct samedist_left_out {
    /// Its name.
    pub name: *const c_char,
    /// What it holds.
    pub reason: *const c_char,
}

/// The memory behind a frame's pointers.
pub struct samedist_frame_storage {
    frame: Frame<'static>,
    samples: Vec<samedist_sample>,
    fields: Vec<samedist_field>,
    columns: Vec<samedist_column>,
    left_out: Vec<samedist_left_out>,
    /// The row numbers, lists of labels and texts that those point to.
    _held: (Vec<Vec<usize>>, Vec<Vec<*const c_char>>, Wording),
}

/// Tables whose columns are chosen, matched and coded. Start it as `{.size = sizeof frame}`.
///
/// It owns all that it points to until `samedist_frame_free`, and borrows the `cells` of its tables
/// until then. The items of each list lie its `_size` bytes apart; see `SAMEDIST_ITEM`.
#[repr(C)]
pub struct samedist_frame {
    /// The struct's size in bytes.
    pub size: usize,
    /// Private.
    pub storage: *mut samedist_frame_storage,
    /// One table, the samples, or the two variables.
    pub samples: *const samedist_sample,
    /// The length of `samples`.
    pub sample_count: usize,
    /// The size of one.
    pub sample_size: usize,
    /// The columns in use, with their labels joined and sorted. Side by side, X's and then Y's.
    pub fields: *const samedist_field,
    /// The length of `fields`.
    pub field_count: usize,
    /// The size of one.
    pub field_size: usize,
    /// The timestamps, keys and bookkeeping that were left out.
    pub left_out: *const samedist_left_out,
    /// The length of `left_out`.
    pub left_out_count: usize,
    /// The size of one.
    pub left_out_size: usize,
    /// The setting "bounds", for the columns in use. A model needs no score at a row outside them.
    pub bounds: *const samedist_bounds,
    /// The length of `bounds`.
    pub bounds_count: usize,
    /// Each of `fields` as the options describe a column. So the cells of one frame can be `given` in
    /// the test of another.
    pub columns: *const samedist_column,
}

fn empty() -> samedist_frame {
    // SAFETY: every field is a number or a raw pointer, for which zero is valid.
    unsafe { core::mem::zeroed() }
}

impl samedist_frame_storage {
    /// Its pointers lead to the heap or to the caller's cells, so it may be moved.
    fn new(frame: Frame<'static>) -> Result<Self> {
        let (mut row_numbers, mut labels, mut wording) =
            (Vec::new(), Vec::new(), Wording::default());
        let sample = |(side, table): (usize, &Table)| {
            let group = frame.groups.get(side);
            let numbers = collected(
                group.map_or(0..0, |_| 0..table.rows()).map(|row| table.row_number(row)),
            )?;
            let sample = samedist_sample {
                cells: table.sample().into(),
                name: wording.own(group.unwrap_or(&table.source))?,
                row_numbers: group.map_or(null(), |_| numbers.as_ptr()),
            };
            push(&mut row_numbers, numbers).map(|()| sample)
        };
        let samples = try_collected(frame.tables.iter().enumerate().map(sample))?;
        let field = |field: &Field| {
            let texts = wording.each(&field.labels, |wording, label| wording.own(label))?;
            let mut or_null =
                |text: &str| if text.is_empty() { Ok(null()) } else { wording.own(text) };
            let field = samedist_field {
                name: or_null(&field.name)?,
                unit: or_null(&field.unit)?,
                labels: if field.has_labels() { texts.as_ptr() } else { null() },
                label_count: texts.len(),
                values: null(),
                kind: KINDS.iter().position(|&kind| kind == field.kind).unwrap_or(0) as u32,
            };
            push(&mut labels, texts).map(|()| field)
        };
        let fields = try_collected(frame.fields.iter().map(field))?;
        let columns = collected(fields.iter().map(|field| samedist_column {
            name: field.name,
            levels: field.labels,
            level_count: field.label_count,
        }))?;
        let left_out = wording.each(&frame.left_out, |wording, left| {
            Ok(samedist_left_out {
                name: wording.own(&left.name)?,
                reason: wording.own(left.reason)?,
            })
        })?;
        Ok(Self {
            frame,
            samples,
            fields,
            columns,
            left_out,
            _held: (row_numbers, labels, wording),
        })
    }

    fn view(&self) -> samedist_frame {
        samedist_frame {
            samples: self.samples.as_ptr(),
            sample_count: self.samples.len(),
            sample_size: size_of::<samedist_sample>(),
            fields: self.fields.as_ptr(),
            field_count: self.fields.len(),
            field_size: size_of::<samedist_field>(),
            left_out: self.left_out.as_ptr(),
            left_out_count: self.left_out.len(),
            left_out_size: size_of::<samedist_left_out>(),
            bounds: self.frame.bounds().as_ptr().cast(),
            bounds_count: self.frame.bounds().len(),
            columns: self.columns.as_ptr(),
            ..empty()
        }
    }
}

unsafe fn storage_of(frame: *const samedist_frame) -> Result<*mut samedist_frame_storage> {
    // SAFETY: the struct is as large as it states, which is checked to be two words or more.
    unsafe { sized::stated_size("frame", frame).map(|_| (&raw const (*frame).storage).read()) }
}

/// # Safety
/// `frame` follows the header's rules, and is not freed while the borrow is used.
pub(super) unsafe fn read_frame<'a>(frame: *const samedist_frame) -> Result<&'a Frame<'a>> {
    // SAFETY: the caller's promise.
    let storage = unsafe { reference("frame", storage_of(frame)?) };
    Ok(&storage.map_err(|_| Error::new(ErrorKind::Option, "it is empty").about("frame"))?.frame)
}

/// Makes tables ready for a test, in an empty `frame`. It matches columns by
/// name, joins the spellings of labels, leaves out timestamps and keys, and splits by group.
/// `arrangement` is a `samedist_arrangement`.
///
/// Of `options`, which may be NULL, it reads only the settings of `SAMEDIST_JOB_FRAME`, such as
/// exclude, by, clusters, pairs, given, weights and bounds. Repeat a setting to give several names.
/// An error's row and column are those of the table whose source is its `argument`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_frame_new(
    tables: *const *const samedist_table,
    count: usize,
    arrangement: u32,
    options: *const samedist_options,
    frame: *mut samedist_frame,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules. The new storage is borrowed only at its final address.
    unsafe {
        Caller::new(error).guard(|caller| {
            // It cannot simply be freed here, since a new table may borrow its cells.
            if !storage_of(frame)?.is_null() {
                return Err(Error::new(ErrorKind::Option, "it is in use; free it first")
                    .about("frame")
                    .into());
            }
            let arrangements = [Frame::stacked, Frame::side_by_side];
            let arrange = choose("arrangement", arrangement, arrangements)?;
            let options = read_options(options)?;
            let (choice, _) = take_choice(options.settings, options.setting_count)?;
            let tables = slice("tables", tables, count)?
                .iter()
                .map(|&table| read_table(table, caller.first));
            let made = arrange(tables.collect::<core::result::Result<_, _>>()?, &choice, &Typed)?;
            let storage = into_handle(samedist_frame_storage::new(made)?)?;
            Ok(sized::write("frame", frame, &samedist_frame { storage, ..(*storage).view() })?)
        })
    }
}

/// Frees all that a frame points to, and leaves it empty and fit for reuse. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_frame_free(frame: *mut samedist_frame) {
    // SAFETY: the header's rules.
    unsafe {
        if let Ok(storage) = storage_of(frame) {
            free_handle(storage);
            _ = sized::write("frame", frame, &empty());
        }
    }
}
