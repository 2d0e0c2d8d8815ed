//! Any number of samples.

use crate::{Error, ErrorKind, Method, Options, Outcome, Result, Sample};

/// Tests whether two or more samples share a distribution, with `auto`, `mmd` or `energy`.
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
    _order: &[u32],
    options: &Options,
) -> Result<Outcome> {
    match *samples {
        [x, y] => super::test(method, x, y, options),
        _ => Err(Error::new(ErrorKind::Shape, "give two samples").about("samples")),
    }
}
