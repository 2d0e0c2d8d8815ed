//! More than two samples.

use super::pooled::{Pooled, Samples};
use super::{auto, energy, mmd};
use crate::runtime::buffer::collected;
use crate::table::survey::{Pool, check_cells};
use crate::{Error, ErrorKind, Method, Options, Outcome, Result, Sample, limits};

/// What errors call the samples.
const ARGUMENT: &str = "samples";

/// `order` is as in [`Samples`].
pub(super) fn test_many(
    method: Method,
    samples: &[Sample],
    order: &[u32],
    options: &Options,
) -> Result<Outcome> {
    check_sizes(method, samples)?;
    let named = &collected(samples.iter().map(|&sample| (ARGUMENT, sample)))?;
    let all = Samples { named, order };
    let outcome = match method {
        Method::Auto => Pooled::test_all(&auto::DEFINITION, all, options, auto::test),
        Method::Mmd => Pooled::test_all(&mmd::DEFINITION, all, options, mmd::test),
        Method::Energy => Pooled::test_all(&energy::DEFINITION, all, options, energy::test),
        _ => {
            let cause = "it learns what tells one sample from another; more than two need auto, mmd or energy";
            Err(Error::new(ErrorKind::Option, cause).about("method"))
        }
    };
    outcome.map_err(|error| match error.argument() {
        Some(ARGUMENT) => placed(named, options).unwrap_or(error),
        _ => error,
    })
}

fn check_sizes(method: Method, samples: &[Sample]) -> Result<()> {
    if !(2..=limits::GROUPS).contains(&samples.len()) {
        let kind = if samples.len() < 2 { ErrorKind::Shape } else { ErrorKind::Limit };
        let error = Error::new(kind, "there are {}, and a test takes from 2 to {}");
        return Err(error.with([samples.len(), limits::GROUPS]).about(ARGUMENT));
    }
    let mut first_row = 0;
    for sample in samples {
        let error = if sample.columns() != samples[0].columns() {
            Error::new(
                ErrorKind::Shape,
                "the sample that starts here has {} columns, and the first has {}",
            )
            .with([sample.columns(), samples[0].columns()])
        } else if sample.rows() < method.fewest_rows() {
            Error::new(
                ErrorKind::TooFewRows,
                "the sample that starts here needs {} rows, and has {}",
            )
            .with([method.fewest_rows(), sample.rows()])
        } else {
            first_row = sample.rows().saturating_add(first_row);
            continue;
        };
        return Err(error.about(ARGUMENT).in_row(first_row));
    }
    Ok(())
}

/// The error in a cell of some sample, with its row counted over all of them.
fn placed(named: &[(&'static str, Sample)], options: &Options) -> Option<Error> {
    let mut first_row = 0;
    named.chunks(1).find_map(|sample| {
        let error = check_cells(&options.run(), Pool(sample), options.columns).err();
        let row = first_row + error.as_ref().and_then(Error::row).unwrap_or(0);
        first_row += sample[0].1.rows();
        error.map(|error| error.in_row(row))
    })
}
