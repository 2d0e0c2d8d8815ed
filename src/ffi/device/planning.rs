//! Planning summaries, and testing their total.

use super::saved::{self, samedist_saved};
use super::summary::{samedist_plan, view};
use crate::ffi::matrix::samedist_matrix;
use crate::ffi::options::{samedist_options, with_options};
use crate::ffi::pointer::slice;
use crate::ffi::result::{self, samedist_result};
use crate::ffi::status::{guard, samedist_error, samedist_status};
use crate::{Options, summary::Plan};

/// Plans the me test of samples with `x_rows` and `y_rows` rows over all processes. `pilot` is a few
/// hundred typical rows, which may also be tested: they set the scaling, the bandwidth and, unless
/// the options give them, random locations. Free `saved` with `samedist_saved_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_plan_two_sample(
    pilot: samedist_matrix,
    x_rows: u64,
    y_rows: u64,
    options: *const samedist_options,
    saved: *mut samedist_saved,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        let plan =
            |options: &Options| Plan::two_sample(pilot.sample("pilot")?, [x_rows, y_rows], options);
        guard(error, || saved::deliver(saved, || Ok(with_options(options, plan)?.0)))
    }
}

/// The same, for the fssd test of a sample with `rows` rows over all processes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_plan_goodness_of_fit(
    pilot: samedist_matrix,
    rows: u64,
    options: *const samedist_options,
    saved: *mut samedist_saved,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        let plan = |options: &Options| Plan::goodness_of_fit(pilot.sample("pilot")?, rows, options);
        guard(error, || saved::deliver(saved, || Ok(with_options(options, plan)?.0)))
    }
}

/// Runs the planned test on the sum of all processes' summaries, which has `length` numbers. The
/// result has the locations, and its lists for rows and for columns are NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_summary_test(
    plan: *const samedist_plan,
    total: *const f64,
    length: usize,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        result::deliver(result, error, &|| {
            with_options(options, |options| {
                view(plan)?.test(slice("total", total, length)?, options)
            })
        })
    }
}
