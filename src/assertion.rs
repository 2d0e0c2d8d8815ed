//! An assertion for test suites.

use crate::text::number;
use crate::{Check, Options, Question, Real, Sample, two_sample};
use alloc::vec::Vec;

/// Panics with the report, unless two samples may share a distribution.
///
/// Each is a [`Sample`], or a slice, array or vector of one variable, and is only borrowed. Fields of
/// [`Options`] may follow, as `name = value`. Alpha is [`Options::ASSERTION_ALPHA`] unless it is given.
/// With a `tolerance`, it passes only if the distance is shown to be within that. Whole options may
/// follow instead; start those from [`Options::for_assertion`], as their own alpha counts.
///
/// ```
/// use samedist::assert_same_distribution;
///
/// # use rand::{RngExt, SeedableRng};
/// # let mut generator = rand_pcg::Pcg32::seed_from_u64(0);
/// # let mut uniform = || generator.random::<f64>();
/// let larger_of_two: Vec<f64> = (0..2000).map(|_| uniform().max(uniform())).collect();
/// let by_inversion: Vec<f64> = (0..2000).map(|_| uniform().sqrt()).collect();
/// assert_same_distribution!(larger_of_two, by_inversion);
/// assert_same_distribution!(larger_of_two, by_inversion, tolerance = Some(0.15));
/// ```
///
/// # Panics
/// Also if the test gives an error, or if the rows are too few for it ever to fail.
#[macro_export]
macro_rules! assert_same_distribution {
    ($x:expr, $y:expr $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::assert_same_distribution(
            &$x,
            &$y,
            &$crate::Options { $($name: $value,)* ..$crate::Options::for_assertion() },
        )
    };
    ($x:expr, $y:expr, $options:expr $(,)?) => {
        $crate::assert_same_distribution(&$x, &$y, &$options)
    };
}

/// What an assertion can compare.
pub trait AsSample {
    /// A view of its rows.
    fn as_sample(&self) -> Sample<'_>;
}

impl AsSample for Sample<'_> {
    fn as_sample(&self) -> Sample<'_> {
        *self
    }
}

impl<T: Real> AsSample for [T] {
    fn as_sample(&self) -> Sample<'_> {
        Sample::from_column(self)
    }
}

impl<T: Real, const ROWS: usize> AsSample for [T; ROWS] {
    fn as_sample(&self) -> Sample<'_> {
        Sample::from_column(self)
    }
}

impl<T: Real> AsSample for Vec<T> {
    fn as_sample(&self) -> Sample<'_> {
        Sample::from_column(self)
    }
}

impl<S: AsSample + ?Sized> AsSample for &S {
    fn as_sample(&self) -> Sample<'_> {
        (**self).as_sample()
    }
}

impl Options<'_> {
    /// The defaults, but for an alpha of [`Options::ASSERTION_ALPHA`].
    pub fn for_assertion() -> Self {
        Self { alpha: Self::ASSERTION_ALPHA, ..Self::default() }
    }
}

/// The function behind [`assert_same_distribution!`].
#[doc(hidden)]
#[track_caller]
pub fn assert_same_distribution(
    x: &(impl AsSample + ?Sized),
    y: &(impl AsSample + ?Sized),
    options: &Options,
) {
    let method = Question::TwoSample.default_method(options);
    let outcome = match two_sample::test(method, x.as_sample(), y.as_sample(), options) {
        Ok(outcome) => outcome,
        Err(error) => panic!("the samples could not be compared: {error}"),
    };
    match outcome.check() {
        Check::Passed => {}
        Check::Failed if options.tolerance.is_some() => {
            panic!("the samples were not shown to be within the tolerance\n{outcome}")
        }
        Check::Failed => panic!("the samples differ\n{outcome}"),
        Check::Powerless => panic!(
            "there are too few rows to tell: they give no p-value below {}, and alpha is {}",
            number(outcome.p_floor),
            outcome.alpha
        ),
    }
}
