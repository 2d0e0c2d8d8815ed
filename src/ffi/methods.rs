//! The tests. Each method has an entry point of its own, so that a linker can drop the others.

use super::choices;
use super::matrix::samedist_matrix;
use super::options::{samedist_options, with_options};
use super::pointer::{reference_mut, slice, text};
use super::result::{deliver, samedist_result};
use super::status::{guard, samedist_error, samedist_status};
use crate::goodness_of_fit::{self, Model};
use crate::runtime::buffer::try_collected;
use crate::{Error, ErrorKind, Options, Outcome, Result, Sample, independence, two_sample};
use core::ffi::c_char;

/// A test, for the calls that choose one at run time. Each of those calls takes `SAMEDIST_AUTO` for
/// its own question's default. A result and `samedist_memory_bound` tell the three apart.
#[allow(dead_code, reason = "it only names the number that each method gives itself")]
#[repr(C)]
pub enum samedist_method {
    SAMEDIST_AUTO = 0,
    SAMEDIST_LOGIT = 1,
    SAMEDIST_ACCURACY = 2,
    SAMEDIST_MMD = 3,
    SAMEDIST_ENERGY = 4,
    SAMEDIST_UME = 5,
    SAMEDIST_ME = 6,
    SAMEDIST_FSSD = 7,
    SAMEDIST_KSD = 8,
    SAMEDIST_LKS = 9,
    SAMEDIST_NFSIC = 10,
    SAMEDIST_FSIC = 11,
    SAMEDIST_HSIC = 12,
    SAMEDIST_FIT_AUTO = 13,
    SAMEDIST_INDEPENDENCE_AUTO = 14,
}

type Test<'a> = &'a dyn Fn(Sample, Sample, &Options) -> Result<Outcome>;

const X_AND_Y: [&str; 2] = ["x", "y"];
const SAMPLE_AND_SCORES: [&str; 2] = ["sample", "scores"];

/// # Safety
/// The arguments follow the header's rules.
unsafe fn run(
    test: Test,
    names: [&'static str; 2],
    tables: [samedist_matrix; 2],
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the caller's promise.
    unsafe {
        deliver(result, error, &|| {
            let (first, second) = (tables[0].sample(names[0])?, tables[1].sample(names[1])?);
            with_options(options, |options| test(first, second, options))
        })
    }
}

/// Do two samples share a distribution? The default test, which fuses several statistics and
/// names the columns that changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_auto(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::auto, X_AND_Y, [x, y], options, result, error) }
}

/// Two samples: the difference in a network's mean logit, on held-out rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_logit(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::logit, X_AND_Y, [x, y], options, result, error) }
}

/// Two samples: a network's balanced accuracy on held-out rows.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_accuracy(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::accuracy, X_AND_Y, [x, y], options, result, error) }
}

/// Two samples: the maximum mean discrepancy, in quadratic time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_mmd(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::mmd, X_AND_Y, [x, y], options, result, error) }
}

/// Two samples: the energy distance, in quadratic time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_energy(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::energy, X_AND_Y, [x, y], options, result, error) }
}

/// Two samples: the unnormalised mean embedding at a few locations, in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_ume(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::ume, X_AND_Y, [x, y], options, result, error) }
}

/// Two samples: the normalised mean embedding at a few locations, in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_me(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&two_sample::me, X_AND_Y, [x, y], options, result, error) }
}

/// Runs the two-sample test that `method`, a `samedist_method`, names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_two_sample(
    method: u32,
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, y, options| two_sample::test(choices::method(method)?, x, y, options);
    // SAFETY: the header's rules.
    unsafe { run(test, X_AND_Y, [x, y], options, result, error) }
}

/// Do two or more samples share a distribution? With more than two, `method` is `SAMEDIST_AUTO`,
/// `SAMEDIST_MMD` or `SAMEDIST_ENERGY`, and an error's row is counted over all samples. The result's
/// `groups` say which stand out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_groups(
    method: u32,
    samples: *const samedist_matrix,
    count: usize,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        deliver(result, error, &|| {
            let (method, tables) = (choices::method(method)?, slice("samples", samples, count)?);
            let samples = try_collected(tables.iter().map(|table| table.sample("samples")))?;
            with_options(options, |options| two_sample::groups(method, &samples, options))
        })
    }
}

/// Does a sample fit a model? The default test, which fuses several statistics and names the
/// columns, pairs and directions that misfit. `scores` is the gradient of the model's log density at
/// each row. The model must not have been fitted to these rows. For one that is, or for a
/// distribution function, see `samedist_model_test`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_fit_auto(
    sample: samedist_matrix,
    scores: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, scores, options| goodness_of_fit::auto(x, Model::Scores(scores), options);
    // SAFETY: the header's rules.
    unsafe { run(test, SAMPLE_AND_SCORES, [sample, scores], options, result, error) }
}

/// A sample against a model: the finite set Stein discrepancy, in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_fssd(
    sample: samedist_matrix,
    scores: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, scores, options| goodness_of_fit::fssd(x, Model::Scores(scores), options);
    // SAFETY: the header's rules.
    unsafe { run(test, SAMPLE_AND_SCORES, [sample, scores], options, result, error) }
}

/// A sample against a model: the kernel Stein discrepancy, in quadratic time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_ksd(
    sample: samedist_matrix,
    scores: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, scores, options| goodness_of_fit::ksd(x, Model::Scores(scores), options);
    // SAFETY: the header's rules.
    unsafe { run(test, SAMPLE_AND_SCORES, [sample, scores], options, result, error) }
}

/// A sample against a model: the linear-time kernel Stein test.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_lks(
    sample: samedist_matrix,
    scores: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, scores, options| goodness_of_fit::lks(x, Model::Scores(scores), options);
    // SAFETY: the header's rules.
    unsafe { run(test, SAMPLE_AND_SCORES, [sample, scores], options, result, error) }
}

/// Runs the goodness-of-fit test that `method`, a `samedist_method`, names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_goodness_of_fit(
    method: u32,
    sample: samedist_matrix,
    scores: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, scores, options| {
        goodness_of_fit::test(choices::method(method)?, x, Model::Scores(scores), options)
    };
    // SAFETY: the header's rules.
    unsafe { run(test, SAMPLE_AND_SCORES, [sample, scores], options, result, error) }
}

/// Are two variables independent? The default test, which fuses several statistics and names the
/// columns and pairs that depend. Row i of `x` goes with row i of `y`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_independence_auto(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&independence::auto, X_AND_Y, [x, y], options, result, error) }
}

/// Independence: the normalised finite set criterion, in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_nfsic(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&independence::nfsic, X_AND_Y, [x, y], options, result, error) }
}

/// Independence: the unnormalised finite set criterion, in linear time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_fsic(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&independence::fsic, X_AND_Y, [x, y], options, result, error) }
}

/// Independence: the Hilbert-Schmidt criterion, in quadratic time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_hsic(
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe { run(&independence::hsic, X_AND_Y, [x, y], options, result, error) }
}

/// Runs the independence test that `method`, a `samedist_method`, names.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_independence(
    method: u32,
    x: samedist_matrix,
    y: samedist_matrix,
    options: *const samedist_options,
    result: *mut samedist_result,
    error: *mut samedist_error,
) -> samedist_status {
    let test: Test = &|x, y, options| independence::test(choices::method(method)?, x, y, options);
    // SAFETY: the header's rules.
    unsafe { run(test, X_AND_Y, [x, y], options, result, error) }
}

/// Writes to `method` the `samedist_method` with this name that answers `question`, a
/// `samedist_question`. If `name` is NULL, it is the first that takes all the `options` that are set,
/// as in the command. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_choose_method(
    question: u32,
    name: *const c_char,
    options: *const samedist_options,
    method: *mut u32,
    error: *mut samedist_error,
) -> samedist_status {
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            let question = choices::question(question)?;
            let chosen = if name.is_null() {
                with_options(options, |options| Ok(question.default_method(options)))?
            } else {
                let cause = "this question has no method of this name";
                let unknown = Error::new(ErrorKind::Option, cause).about("method");
                question.method(text("name", name)?).ok_or(unknown)?
            };
            *reference_mut("method", method)? = chosen.number();
            Ok(())
        })
    }
}

/// Writes to `bytes` the most that a test allocates, its result included. `rows` counts all
/// samples of a comparison, and `columns` both variables of an independence test. Count a
/// categorical column once for each level, and a column with missing cells once more.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samedist_memory_bound(
    method: u32,
    rows: usize,
    columns: usize,
    options: *const samedist_options,
    bytes: *mut u64,
    error: *mut samedist_error,
) -> samedist_status {
    let bound = |options: &Options| {
        Ok(crate::memory_bound(choices::method(method)?, rows, columns, options))
    };
    // SAFETY: the header's rules.
    unsafe {
        guard(error, || {
            *reference_mut("bytes", bytes)? = with_options(options, bound)?;
            Ok(())
        })
    }
}
