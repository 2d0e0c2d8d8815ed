//! A sample with values past the bounds that its model was given. The model never gives one, so that
//! settles the test, and needs no scores, which such a row does not have.

use super::support::is_outside;
use crate::design::{RowFacts, units::Units};
use crate::goodness_of_fit::model::Model;
use crate::report::outcome::Basis;
use crate::resample::significance::{Rules, Significance};
use crate::runtime::{buffer::filled, workers::Run};
use crate::table::encoding::{Coding, Encoding, Pool};
use crate::{Bounds, Change, Method, Options, Outcome, Result, Sample};

/// The statistic is the number of such values, which is 0 in every sample of the model.
pub(super) fn outcome(
    run: &Run,
    method: Method,
    sample: Sample,
    model: Model,
    options: &Options,
) -> Result<Outcome> {
    let (pool, rows) = (Pool(&[("sample", sample)]), sample.rows());
    let encoding = Encoding::fit(run, pool, options.columns, options.scale, Coding::Linear)?;
    model.check_shape(sample)?;
    let (mut in_row, mut in_column) = (filled(rows, 0.0)?, filled(sample.columns(), false)?);
    for &Bounds { column, low, high } in options.bounds {
        for row in (0..rows).filter(|&row| is_outside([low, high], sample.get(row, column))) {
            (in_row[row], in_column[column]) = (in_row[row] + 1.0, true);
        }
    }
    let mut values = filled(options.resamples + 1, 0.0)?;
    values[0] = in_row.iter().sum();
    let rules = Rules { alpha: options.alpha, smallest_p: 0.0, tolerance: 0.0 };
    let (encodings, facts) = (&[&encoding], RowFacts::default());
    let basis = Basis { method, run, options, encodings, rows: [rows, 0], facts };
    let significance = Significance::from_values(values, rules)?;
    let mut outcome = Outcome::new(basis, &Units::independent(rows, rows)?, significance)?;
    for (report, _) in outcome.columns.iter_mut().zip(in_column).filter(|column| column.1) {
        (report.p_value, report.change) = (Some(outcome.p_value), Some(Change::OutOfRange));
    }
    Ok(Outcome { row_witness: in_row, ..outcome })
}
