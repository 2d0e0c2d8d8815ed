//! What a monitor's model learned of each column.

use super::monitor::samedist_monitor_model;
use crate::ffi::pointer::{list, reference, reference_mut};
use crate::ffi::sized;
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::monitor::{Behaviour, Learned, ModelView};
use crate::{Error, ErrorKind, Result};

/// How a column behaved in the reference, apart from any cycle. Later releases may add values.
#[repr(C)]
pub enum samedist_behaviour {
    /// The column is not watched, or the model is of format 1. All else that is said of it is 0.
    SAMEDIST_LEARNED_NOTHING = 0,
    /// It returns to one level, so a slow drift from that is a change.
    SAMEDIST_LEARNED_STEADY = 1,
    /// It has no level that it returns to, so it is judged mostly by how it moves.
    SAMEDIST_LEARNED_WANDERING = 2,
    /// It never changed, so any other value is a change.
    SAMEDIST_LEARNED_CONSTANT = 3,
    /// It holds categories.
    SAMEDIST_LEARNED_LABELS = 4,
    /// Every cell was missing.
    SAMEDIST_LEARNED_EMPTY = 5,
    /// It climbs or falls at a pace of its own, so it is judged only by how it moves.
    SAMEDIST_LEARNED_TRENDING = 6,
}

impl From<Behaviour> for samedist_behaviour {
    fn from(behaviour: Behaviour) -> Self {
        match behaviour {
            Behaviour::Steady => Self::SAMEDIST_LEARNED_STEADY,
            Behaviour::Trending => Self::SAMEDIST_LEARNED_TRENDING,
            Behaviour::Wandering => Self::SAMEDIST_LEARNED_WANDERING,
            Behaviour::Constant => Self::SAMEDIST_LEARNED_CONSTANT,
            Behaviour::Labels => Self::SAMEDIST_LEARNED_LABELS,
            Behaviour::Empty => Self::SAMEDIST_LEARNED_EMPTY,
        }
    }
}

/// What calibration learned of one column, in its own units. The centre, spread, noise and step mean
/// nothing for labels or an empty column.
#[derive(Default)]
#[repr(C)]
pub struct samedist_learned {
    /// The struct's size in bytes.
    pub size: usize,
    /// A `samedist_behaviour`.
    pub behaviour: u32,
    /// Whether a float cannot hold its readings, so that rows must be integers or doubles.
    pub outgrows_float: bool,
    /// Its median.
    pub centre: f64,
    /// Its standard deviation, with wild values drawn in.
    pub spread: f64,
    /// The usual error of predicting it one row ahead.
    pub noise: f64,
    /// The length of its cycle in rows, or 0.
    pub cycle: f64,
    /// The step between its readings if that is coarse beside its noise, or 0.
    pub step: f64,
    /// The share of its cells that were missing.
    pub missing: f64,
}

impl From<Option<Learned>> for samedist_learned {
    fn from(learned: Option<Learned>) -> Self {
        let Some(learned) = learned else {
            let behaviour = samedist_behaviour::SAMEDIST_LEARNED_NOTHING as u32;
            return Self { behaviour, ..Self::default() };
        };
        Self {
            size: size_of::<Self>(),
            behaviour: samedist_behaviour::from(learned.behaviour) as u32,
            outgrows_float: !learned.fits_f32,
            centre: learned.centre,
            spread: learned.spread,
            noise: learned.noise,
            cycle: learned.cycle.unwrap_or(0.0),
            step: learned.step.unwrap_or(0.0),
            missing: learned.missing,
        }
    }
}

/// The model, if it has this column.
///
/// # Safety
/// `model` follows the header's rules, and the bytes that it was opened on are still there.
unsafe fn having<'a>(
    model: *const samedist_monitor_model,
    column: usize,
) -> Result<&'a ModelView<'a>> {
    // SAFETY: the caller's promise.
    let view: &ModelView = unsafe { reference("model", model)?.slot.get("model") }?;
    let columns = view.columns().len();
    if column >= columns {
        let error = Error::new(ErrorKind::Option, "must be less than {}, but is {}");
        return Err(error.with([columns, column]).about("column"));
    }
    Ok(view)
}

/// Says what was learned of a column. `size` is `sizeof *learned`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_model_learned(
    model: *const samedist_monitor_model,
    column: usize,
    learned: *mut samedist_learned,
    size: usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let found = having(model, column)?.learned(column);
            sized::initialise("learned", learned, size, &samedist_learned::from(found))
        })
    }
}

/// Lists the earlier columns that explain part of this one, up to `capacity` of them, and writes how
/// many it listed to `count`. That relation is watched too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_model_follows(
    model: *const samedist_monitor_model,
    column: usize,
    columns: *mut usize,
    capacity: usize,
    count: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let count = reference_mut("count", count)?;
            *count = 0;
            *count = list("columns", columns, capacity, having(model, column)?.follows(column))?;
            Ok(())
        })
    }
}

/// Writes what was learned in words, a line for each column of which anything was, and writes the
/// text's bytes, with its NUL, to `size`. With NULL `text` and a `capacity` of 0, writes only the
/// size. This allocates.
#[cfg(feature = "alloc")]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_monitor_model_describe(
    model: *const samedist_monitor_model,
    text: *mut core::ffi::c_char,
    capacity: usize,
    size: *mut usize,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let size = reference_mut("size", size)?;
            *size = 0;
            let view: &ModelView = reference("model", model)?.slot.get("model")?;
            let lines = view.descriptions();
            let bytes = lines.iter().flat_map(|line| line.bytes().chain(*b"\n")).chain([0]);
            *size = bytes.clone().count();
            if !text.is_null() || capacity > 0 {
                let text = crate::ffi::pointer::room("text", text.cast::<u8>(), capacity, *size)?;
                text.iter_mut().zip(bytes).for_each(|(to, byte)| *to = byte);
            }
            Ok(())
        })
    }
}
