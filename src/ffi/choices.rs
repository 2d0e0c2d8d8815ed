//! The integers that stand for choices, and their checks.

#![allow(dead_code, reason = "most of these enums only name the integers that C passes")]

use super::pointer::{reference_mut, text};
use super::status::{guard, samedist_error, samedist_status};
use crate::{Error, ErrorKind, InstructionSet, Method, Question, Result, Stage};
use core::ffi::c_char;

/// What a test asks of the data.
#[repr(C)]
pub enum samedist_question {
    SAMEDIST_QUESTION_TWO_SAMPLE = 0,
    SAMEDIST_QUESTION_GOODNESS_OF_FIT = 1,
    SAMEDIST_QUESTION_INDEPENDENCE = 2,
}

pub(super) fn question(number: u32) -> Result<Question> {
    use Question::*;
    choose("question", number, [TwoSample, GoodnessOfFit, Independence])
}

/// How columns are scaled. They are always centred.
#[repr(C)]
pub enum samedist_scale {
    /// Each is divided by a robust standard deviation of the pooled rows.
    SAMEDIST_SCALE_POOLED = 0,
    /// They keep their units.
    SAMEDIST_SCALE_NONE = 1,
}

/// Where the null distribution comes from.
#[repr(C)]
pub enum samedist_null {
    /// Permutations, or the wild bootstrap for a model. This holds its level in small samples.
    SAMEDIST_NULL_RESAMPLED = 0,
    /// The published limit, which is right only in large samples.
    SAMEDIST_NULL_ASYMPTOTIC = 1,
}

/// How a bandwidth that is not given is chosen.
#[repr(C)]
pub enum samedist_bandwidth {
    /// The method's own choice.
    SAMEDIST_BANDWIDTH_AUTO = 0,
    /// The median of the non-zero distances between rows.
    SAMEDIST_BANDWIDTH_MEDIAN = 1,
    /// Learned on a training part of the rows, which the test then leaves out.
    SAMEDIST_BANDWIDTH_TRAINED = 2,
}

/// The kernel of ksd and lks.
#[repr(C)]
pub enum samedist_kernel {
    /// The inverse multiquadric for ksd, and the Gaussian for lks.
    SAMEDIST_KERNEL_AUTO = 0,
    SAMEDIST_KERNEL_GAUSSIAN = 1,
    /// The inverse multiquadric.
    SAMEDIST_KERNEL_IMQ = 2,
}

/// A family of vector instructions.
#[repr(C)]
pub enum samedist_instruction_set {
    /// The widest that the processor has.
    SAMEDIST_INSTRUCTIONS_BEST = 0,
    SAMEDIST_INSTRUCTIONS_PORTABLE = 1,
    SAMEDIST_INSTRUCTIONS_NEON = 2,
    SAMEDIST_INSTRUCTIONS_AVX2 = 3,
    SAMEDIST_INSTRUCTIONS_AVX512 = 4,
}

pub(super) fn instruction_set(number: u32, best: InstructionSet) -> Result<InstructionSet> {
    use InstructionSet::*;
    choose("instruction_set", number, [best, Portable, Neon, Avx2, Avx512])
}

/// The part of a test that is running.
#[repr(u32)]
pub enum samedist_stage {
    /// Checking, coding and scaling the rows.
    SAMEDIST_STAGE_PREPARING = 0,
    /// Fitting a network, locations, a bandwidth or a mixture.
    SAMEDIST_STAGE_TRAINING = 1,
    /// Computing the statistic and its null distribution.
    SAMEDIST_STAGE_RESAMPLING = 2,
}

impl From<Stage> for samedist_stage {
    fn from(stage: Stage) -> Self {
        match stage {
            Stage::Preparing => Self::SAMEDIST_STAGE_PREPARING,
            Stage::Training => Self::SAMEDIST_STAGE_TRAINING,
            Stage::Resampling => Self::SAMEDIST_STAGE_RESAMPLING,
        }
    }
}

const UNKNOWN: Error = Error::new(ErrorKind::Option, "{} is not one of the choices");

/// The choice that `number` stands for. `choices` are in the order of their C enum.
pub(super) fn choose<T, const N: usize>(
    name: &'static str,
    number: u32,
    choices: [T; N],
) -> Result<T> {
    let choice = choices.into_iter().nth(number as usize);
    choice.ok_or_else(|| UNKNOWN.with_wide([number.into()]).about(name))
}

pub(super) fn method(number: u32) -> Result<Method> {
    let method = Method::from_number(number);
    method.ok_or_else(|| UNKNOWN.with_wide([number.into()]).about("method"))
}

pub(super) fn named_method(name: &str) -> Result<Method> {
    let unknown = Error::new(ErrorKind::Option, "there is no method of this name").about("method");
    Method::from_name(name).ok_or(unknown)
}

/// Writes the `samedist_method` with this name, such as "energy", to `method`. "auto" gives
/// `SAMEDIST_AUTO`; for that of another question, see `samedist_choose_method`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_method_from_name(
    name: *const c_char,
    method: *mut u32,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let found = named_method(text("name", name)?)?;
            *reference_mut("method", method)? = found.number();
            Ok(())
        })
    }
}
