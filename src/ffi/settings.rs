//! Options by name.

use super::choices::choose;
use super::pointer::{slice, text};
use super::sized;
use super::status::{Text, guard, samedist_error, samedist_status};
use crate::runtime::buffer::{filled, push};
use crate::setting::Configurable;
use crate::table::Choice;
use crate::{Error, ErrorKind, Options, Result, monitor::Calibration};
use alloc::vec::Vec;
use core::ffi::c_char;
use core::fmt::Write;

/// Without this, the linker drops the reading of text, and the tables that reading a number needs.
const READS_NAMES: bool = cfg!(feature = "named-options");

/// An option by name. It overrides any field of that name, and any earlier setting. A build without
/// `std` takes these only with the cargo feature `named-options`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct samedist_setting {
    /// A name that `samedist_option_describe` lists, such as "alpha".
    pub name: *const c_char,
    /// A number with a decimal point (print it with "%.17g"), "true" or "false", one of the
    /// option's words, or whole numbers joined by commas.
    pub value: *const c_char,
}

/// The caller's settings, with an owner for the numbers of each that is a list.
pub(super) struct Settings<'c> {
    given: &'c [samedist_setting],
    lists: Vec<Vec<u32>>,
}

impl Settings<'_> {
    /// # Safety
    /// The settings and their texts are valid until the entry point returns.
    pub unsafe fn read(settings: *const samedist_setting, count: usize) -> Result<Self> {
        if !READS_NAMES && count > 0 {
            let cause =
                "this build takes no options by name; build with the feature `named-options`";
            return Err(Error::new(ErrorKind::Option, cause).about("settings"));
        } else if !READS_NAMES {
            return Ok(Self { given: &[], lists: Vec::new() });
        }
        // SAFETY: the caller's promise.
        let given = unsafe { slice("settings", settings, count) }?;
        Ok(Self { given, lists: filled(count, Vec::new())? })
    }

    /// An error may name the caller's own text, so it must not outlive the entry point.
    pub fn apply<'a, T: Configurable<'a>>(&'a mut self, target: &mut T) -> Result<()> {
        if !READS_NAMES {
            return Ok(());
        }
        for (given, list) in self.given.iter().zip(&mut self.lists) {
            // SAFETY: the promise made to `read`. An error takes the name as static, but `guard`
            // copies it to C and drops it before the entry point returns.
            let name: &'static str = unsafe { text("settings", given.name) }?;
            let setting = T::setting(name).map_err(|error| error.about(name))?;
            // SAFETY: the promise made to `read`.
            setting.set(target, unsafe { text(setting.name, given.value) }?, list)?;
        }
        Ok(())
    }
}

/// Parts the settings that choose a table's columns and groups from the rest.
///
/// # Safety
/// As for [`Settings::read`].
pub(super) unsafe fn take_choice(
    settings: *const samedist_setting,
    count: usize,
) -> Result<(Choice, Vec<samedist_setting>)> {
    let (mut choice, mut rest) = (Choice::default(), Vec::new());
    // SAFETY: the caller's promise.
    unsafe {
        for &setting in slice("settings", settings, count)? {
            match Choice::setting(text("settings", setting.name)?) {
                Ok(own) => own.set(&mut choice, text(own.name, setting.value)?, &mut Vec::new())?,
                Err(_) => push(&mut rest, setting)?,
            }
        }
    }
    Ok((choice, rest))
}

/// What takes options.
#[allow(dead_code, reason = "it only names the integers that C passes")]
#[repr(C)]
pub enum samedist_job {
    /// A test, through `samedist_options`.
    SAMEDIST_JOB_TEST = 0,
    /// A calibration, through `samedist_calibration`.
    SAMEDIST_JOB_CALIBRATION = 1,
    /// The making of a frame, through `samedist_options`.
    SAMEDIST_JOB_FRAME = 2,
}

/// The description of an option. Start it as `{.size = sizeof description}`.
#[repr(C)]
pub struct samedist_option_description {
    /// The struct's size in bytes.
    pub size: usize,
    /// The name that a `samedist_setting` gives, or "" past the last option.
    pub name: [c_char; 32],
    /// The type: "flag", "choice", "count", "seed", "bytes", "number", "list", "shape" or "text".
    pub kind: [c_char; 16],
    /// The words that it takes, beside any values of its type, joined by commas.
    pub words: [c_char; 128],
    /// The default, or "" if the method or the rows decide.
    pub default_value: [c_char; 32],
    /// A line of help, if the build takes options by name.
    pub help: [c_char; 256],
}

fn describe<T: Configurable<'static>>(index: usize) -> samedist_option_description {
    let mut out = samedist_option_description {
        size: size_of::<samedist_option_description>(),
        name: [0; _],
        kind: [0; _],
        words: [0; _],
        default_value: [0; _],
        help: [0; _],
    };
    if let Some(setting) = T::SETTINGS.get(index) {
        // Writing to a `Text` never fails.
        _ = Text(&mut out.name).write_str(setting.name);
        _ = Text(&mut out.kind).write_str(setting.kind.name());
        _ = write!(Text(&mut out.default_value), "{}", setting.default_value());
        _ = Text(&mut out.help).write_str(setting.help);
        let mut words = Text(&mut out.words);
        for (place, word) in setting.words().iter().enumerate() {
            _ = write!(words, "{}{word}", if place == 0 { "" } else { "," });
        }
    }
    out
}

/// Describes the option at `index`, from 0, of those that `job`, a `samedist_job`, takes by name.
/// Past the last one, every text is empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_option_describe(
    job: u32,
    index: usize,
    description: *mut samedist_option_description,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let jobs = [describe::<Options>, describe::<Calibration>, describe::<Choice>];
            let describe = choose("job", job, jobs)?;
            sized::write("description", description, &describe(index))
        })
    }
}
