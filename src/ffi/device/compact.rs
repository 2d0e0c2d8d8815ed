//! The logit test for small devices.

use crate::ffi::matrix::samedist_matrix;
use crate::ffi::pointer::reference_mut;
use crate::ffi::status::{guard, samedist_error, samedist_status};

/// The statistic and p-value that `samedist_logit` gives with this seed and otherwise its defaults,
/// in far less flash, for independent rows that were stored alike. Rows that look like a series are
/// refused, and repeated rows are not noticed. Both are NaN after a failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_logit_compact(
    x: samedist_matrix,
    y: samedist_matrix,
    seed: u64,
    statistic: *mut f64,
    p_value: *mut f64,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let (statistic, p_value) =
                (reference_mut("statistic", statistic)?, reference_mut("p_value", p_value)?);
            (*statistic, *p_value) = (f64::NAN, f64::NAN);
            let significance =
                crate::two_sample::compact::logit(x.sample("x")?, y.sample("y")?, seed)?;
            (*statistic, *p_value) = (significance.statistic, significance.p_value);
            Ok(())
        })
    }
}
