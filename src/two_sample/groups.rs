//! Any number of samples.

use super::pooled::{Pooled, Samples};
use super::{LIST, TAKERS, auto, energy, mmd};
use crate::runtime::buffer::collected;
use crate::table::survey::{Pool, check_cells};
use crate::{Error, ErrorKind, Method, Options, Outcome, Result, Sample, limits};

/// What errors call the samples, if there are more than two.
const ARGUMENT: &str = "samples";

/// Tests whether two or more samples share a distribution. More than two need `auto`, `mmd` or `energy`.
///
/// Lists in the options with an entry for each row go sample after sample. With more than two, an
/// error in the data is about `"samples"`, and its row is counted in the same way.
pub fn groups(method: Method, samples: &[Sample], options: &Options) -> Result<Outcome> {
    groups_of_table(method, samples, &[], options)
}

/// The same for the groups of one table. `order` has the group of each of its rows, or is empty.
pub(crate) fn groups_of_table(
    method: Method,
    samples: &[Sample],
    order: &[u32],
    options: &Options,
) -> Result<Outcome> {
    if let [x, y] = *samples {
        let in_y = collected(order.iter().map(|&group| group > 0))?;
        let interleaving = if order.is_empty() { options.interleaving } else { &in_y };
        return super::test(method, x, y, &Options { interleaving, ..*options });
    }
    let method = LIST.methods[LIST.place(method)?];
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
        _ => TAKERS.explain(error),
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
